"""`trompe fit` against SciPy. The observers here are simulated, unless they come from test_data."""

import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy import optimize, special, stats


def write_rows(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def cost(pse, sigma, context, difference, first):
    p = 0.02 + 0.96 * special.ndtr((difference - pse * np.sign(context)) / sigma)
    return -np.log(np.where(first, p, 1 - p)).sum(axis=-1)


def scipy_fit(*trials):
    """The best of a grid, polished."""
    reach = np.abs(trials[1]).max()
    grid = np.array([(p, s) for p in np.linspace(-1.5, 1.5, 61) for s in np.linspace(-4, 1, 16)])
    costs = cost(grid[:, :1] * reach, np.exp(grid[:, 1:]) * reach, *trials)
    found = optimize.minimize(
        lambda x: cost(x[0] * reach, np.exp(x[1]) * reach, *trials),
        grid[costs.argmin()],
        method="Nelder-Mead",
        options={"xatol": 1e-6, "fatol": 1e-9},
    )
    return found.x[0] * reach, np.exp(found.x[1]) * reach, found.fun


@pytest.fixture(scope="module")
def choices(tmp_path_factory):
    random = np.random.default_rng(1)
    participant = np.repeat(np.arange(12), 200)
    context = random.choice([-20, 20], participant.size)
    difference = random.choice(np.linspace(-0.4, 0.4, 10), participant.size)
    pse = random.normal(0.15, 0.04, 12)[participant]
    p = 0.02 + 0.96 * special.ndtr((difference - pse * np.sign(context)) / 0.1)
    first = random.random(participant.size) < p
    path = write_rows(
        tmp_path_factory.mktemp("fit") / "choices.csv",
        ["participant", "context", "difference", "chose_first"],
        zip(participant, context, difference, first, strict=True),
    )
    return path, participant, np.array([context, difference, first])


def test_pooled_and_personal_fits_agree_with_scipy(trompe, choices):
    path, participant, trials = choices
    result = trompe.json("fit", path)
    (pooled,) = result["fits"]
    assert (pooled["pse"], pooled["sigma"]) == pytest.approx(scipy_fit(*trials)[:2], abs=1e-5)
    assert pooled["lo"] < 0.15 < pooled["hi"]
    assert len(result["fits_by_person"]) == 12
    for fit in result["fits_by_person"]:
        expected = scipy_fit(*trials[:, participant == int(fit["participant"])])
        assert (fit["pse"], fit["sigma"]) == pytest.approx(expected[:2], abs=1e-4)


def test_the_interval_is_a_bootstrap_over_participants(trompe, choices):
    path, participant, trials = choices
    (pooled,) = trompe.json("fit", path)["fits"]
    pses, sigmas = np.meshgrid(np.linspace(0.1, 0.2, 101), np.linspace(0.08, 0.14, 13))
    grid = pses.reshape(-1, 1), sigmas.reshape(-1, 1)
    costs = np.array([cost(*grid, *trials[:, participant == index]) for index in range(12)])
    copies = np.random.default_rng(0).multinomial(12, [1 / 12] * 12, 4000)
    expected = np.percentile(pses.ravel()[(copies @ costs).argmin(axis=1)], [2.5, 97.5])
    assert pooled["interval_over"] == "people"
    assert [pooled["lo"], pooled["hi"]] == pytest.approx(expected, abs=0.002)


def test_few_participants_get_an_interval_that_describes_only_them(trompe, choices):
    result = trompe.json("fit", "--exclude", "0,1,2,3,4,5,6", "--exclude", "7", choices[0])
    assert result["fits"][0]["interval_over"] == "trials"
    assert "describes only those people" in " ".join(result["notes"])
    assert result["left_out"] == [{"reason": "excluded participant", "rows": 1600}]


def test_the_result_does_not_depend_on_the_threads(trompe, choices):
    assert trompe("fit", choices[0], "--threads", 1).stdout == trompe("fit", choices[0]).stdout


def test_settings_have_t_intervals_over_participants(trompe, tmp_path):
    bias = np.random.default_rng(2).normal(20, 5, (6, 3))
    rows = [(f"p{p}", "Müller-Lyer", 200, b) for p in range(6) for b in bias[p]]
    path = write_rows(tmp_path / "a.csv", ["Subject", "Illusion", "Length", "Bias"], rows)
    (row,) = trompe.json("fit", path, "--out", tmp_path / "out")["settings"]
    means = bias.mean(axis=1)
    assert (row["condition"], row["unit"]) == ("length=200", "px")
    assert (row["lo"], row["hi"]) == pytest.approx(
        stats.t.interval(0.95, 5, means.mean(), stats.sem(means))
    )
    with (tmp_path / "out/settings.csv").open() as file:
        assert float(next(csv.DictReader(file))["bias"]) == row["bias"]


def test_the_illusion_game_pilot_reads_with_no_options(trompe, test_data):
    path = test_data / "people/illusiongame_pilot.csv"
    groups = defaultdict(list)
    with path.open() as file:
        for row in csv.DictReader(file):
            trial = [float(row[name]) for name in ("context", "difference", "chose_first")]
            groups[row["illusion"], abs(trial[0])].append(trial)
    fits = trompe.json("fit", path, "--resamples", 200)["fits"]
    assert len(fits) == len(groups)
    for fit in fits:
        trials = np.array(groups[fit["illusion"], fit["strength"]]).T
        pse, _, min_cost = scipy_fit(*trials)
        if fit["sigma"] is not None:
            assert cost(fit["pse"], fit["sigma"], *trials) <= min_cost + 1e-6
        assert fit["doubt"] or fit["pse"] == pytest.approx(pse, abs=1e-3 * trials[1].max())


def test_real_percept_reports(trompe, test_data):
    pooled = trompe.json("fit", test_data / "people/necker_human.csv")["dwell"][-1]
    assert (pooled["n"], round(pooled["cv"], 3)) == (2025, 0.715)

    path = test_data / "people/raw/semicolon_decimal_comma_kde.csv"
    rows = list(csv.reader(path.read_text().replace(",", ".").splitlines()[1:], delimiter=";"))
    durations = [
        float(after[7]) - float(row[7])
        for row, after in zip(rows, rows[1:], strict=False)
        if row[3] == "Passive" and row[6] in ("left", "right") and not after[6].startswith("end")
    ]
    passive = trompe.json("fit", path)["dwell"][0]
    assert (passive["n"], passive["mean"]) == pytest.approx((len(durations), np.mean(durations)))


def test_a_real_jspsych_file(trompe, test_data):
    path = test_data / "people/raw/jspsych7_adjustment.csv"
    assert "--column bias=" in trompe("fit", path, status=2).stderr
    options = ["--column", "bias=resp", "--by", "version", "--only", "task=br,eb,pog,pz,zol"]
    result = trompe.json("fit", *options, path)
    assert [row["trials"] for row in result["settings"]] == [15] * 10
    assert (result["rows_read"], result["rows_used"]) == (220, 150)


def test_continuous_levels_agree_with_scipy(trompe, tmp_path):
    random = np.random.default_rng(3)
    difference = random.uniform(-0.4, 0.4, 1500)
    first = random.random(1500) < 0.02 + 0.96 * special.ndtr((difference - 0.15) / 0.1)
    trials = np.array([np.ones(1500), difference, first])
    path = write_rows(tmp_path / "a.csv", ["context", "difference", "chose_first"], trials.T)
    (fit,) = trompe.json("fit", path)["fits"]
    assert (fit["pse"], fit["sigma"]) == pytest.approx(scipy_fit(*trials)[:2], abs=1e-5)

    pses, sigmas = np.meshgrid(np.linspace(0.11, 0.19, 161), np.linspace(0.07, 0.13, 13))
    costs = cost(pses.reshape(-1, 1, 1), sigmas.reshape(-1, 1, 1), *trials[:, :, None])
    copies = random.multinomial(1500, [1 / 1500] * 1500, 2000)
    expected = np.percentile(pses.ravel()[(copies @ costs.T).argmin(axis=1)], [2.5, 97.5])
    assert [fit["lo"], fit["hi"]] == pytest.approx(expected, abs=0.002)
