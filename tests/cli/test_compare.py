import numpy as np
import pandas as pd
import pytest
from rsatoolbox.inference import boot_noise_ceiling
from rsatoolbox.rdm import RDMs, compare
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from support.limits import capped

ORACLE_NAMES = {"pearson": "corr", "spearman": "spearman", "tau-a": "tau-a", "cosine": "cosine"}
LABELS = list("abcdefghijkl")


@pytest.fixture(autouse=True)
def features(tmp_path, monkeypatch):
    """Three related sets of features, whose matrices, with ties, are saved as a, b and c."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    shared = random.integers(0, 4, (12, 3))
    sets = {name: shared + random.integers(0, 3, (12, 3)) for name in "abc"}
    for name, rows in sets.items():
        np.save(f"{name}.npy", squareform(pdist(rows)))
    return sets


def run_compare(trompe, *arguments):
    return {row["measure"]: row for row in trompe.json("compare", *arguments)["comparisons"]}


def load_pairs(name):
    return squareform(np.load(f"{name}.npy"))


def test_measures_agree_with_rsatoolbox_and_cka_with_its_definition(trompe, features):
    actual = run_compare(trompe, "a.npy", "b.npy", "--measure", "all")
    for measure, oracle_name in ORACLE_NAMES.items():
        expected = compare(load_pairs("a"), load_pairs("b"), oracle_name).item()
        assert actual[measure]["value"] == pytest.approx(expected, abs=1e-12)
    x, y = (features[name] - features[name].mean(axis=0) for name in "ab")
    norm = np.linalg.norm
    assert actual["cka"]["value"] == pytest.approx(
        norm(x.T @ y) ** 2 / norm(x.T @ x) / norm(y.T @ y)
    )
    assert all(row["lo"] < row["value"] < row["hi"] and row["p"] < 0.05 for row in actual.values())


def test_partial_correlation_is_that_of_the_residuals(trompe):
    actual = run_compare(
        trompe, "a.npy", "b.npy", "--control", "c.npy", "--measure", "pearson,spearman"
    )
    for measure, scale in [("pearson", np.asarray), ("spearman", rankdata)]:
        a, b, c = (scale(load_pairs(name)) for name in "abc")
        residuals = [each - np.polyval(np.polyfit(c, each, 1), c) for each in (a, b)]
        assert actual[measure]["value"] == pytest.approx(np.corrcoef(*residuals)[0, 1])


@pytest.mark.filterwarnings("ignore:Noise ceiling for tau")
def test_participants_and_their_noise_ceiling_agree_with_rsatoolbox(trompe, features):
    noise = np.random.default_rng(1).integers(0, 3, (5, 12, 3))
    participants = np.array([pdist(features["a"] + each) for each in noise])
    np.save("people.npy", [squareform(participant) for participant in participants])
    actual = run_compare(trompe, "b.npy", "--people", "people.npy", "--measure", "all")
    for measure, oracle_name in ORACLE_NAMES.items():
        row = actual[measure]
        assert row["value"] == pytest.approx(
            compare(load_pairs("b"), participants, oracle_name).mean()
        )
        ceiling = boot_noise_ceiling(RDMs(participants), oracle_name)
        assert (row["ceiling_lo"], row["ceiling_hi"]) == pytest.approx(ceiling)
    assert actual["cka"]["value"] < actual["cka"]["ceiling_lo"] < actual["cka"]["ceiling_hi"] < 1


def load_labelled(name):
    return pd.DataFrame(np.load(f"{name}.npy"), LABELS, LABELS)


FORMS = {
    "b.csv": lambda path: load_labelled("b").to_csv(path),
    "shuffled.csv": lambda path: load_labelled("b").iloc[::-1, np.roll(range(12), 5)].to_csv(path),
    "capitals.csv": lambda path: load_labelled("b").rename(columns=str.upper).to_csv(path),
    "numbered.csv": lambda path: pd.DataFrame(np.load("b.npy")).to_csv(path),
    "headed.csv": lambda path: load_labelled("b").to_csv(path, index=False),
    "german.csv": lambda path: load_labelled("b").to_csv(path, sep=";", decimal=","),
    "unicode.txt": lambda path: load_labelled("b").to_csv(path, sep="\t", encoding="utf-16"),
    "r.txt": lambda path: (
        load_labelled("b").iloc[::-1, ::-1].to_csv(path, sep=" ", index_label=False)
    ),
    "bare.txt": lambda path: np.savetxt(path, np.load("b.npy"), header="My distances"),
    "lower.csv": lambda path: load_labelled("b").where(np.tri(12, dtype=bool)).to_csv(path),
    "upper.csv": lambda path: load_labelled("b").where(~np.tri(12, dtype=bool)).to_csv(path),
    "lower.npy": lambda path: np.save(path, np.tril(np.load("b.npy"))),
    "extensions.csv": lambda path: (
        load_labelled("b")
        .iloc[::-1, ::-1]
        .rename(index="{}.png".format, columns="{}.png".format)
        .to_csv(path)
    ),
    "reordered-triangle.csv": lambda path: (
        load_labelled("b").iloc[np.roll(range(12), 5), np.roll(range(12), 5)] * np.tri(12)
    ).to_csv(path),
    "r-unlabelled.csv": lambda path: pd.DataFrame(
        np.load("b.npy"), range(1, 13), [f"V{index}" for index in range(1, 13)]
    ).to_csv(path),
    "pairs.npy": lambda path: np.save(path, load_pairs("b")),
}


@pytest.mark.parametrize("name", FORMS)
def test_matrices_as_users_save_them(trompe, name):
    load_labelled("a").to_csv("a.csv")
    FORMS[name](name)
    expected = np.corrcoef(load_pairs("a"), load_pairs("b"))[0, 1]
    actual = run_compare(trompe, "a.csv", name, "--measure", "pearson")["pearson"]
    assert (actual["value"], actual["pairs"]) == (pytest.approx(expected), 66)


def test_labels_that_differ_are_never_matched_by_position(trompe):
    load_labelled("a").to_csv("a.csv")
    for labels in [[f"s{index}" for index in range(12)], [*LABELS[:-1], "z"], range(1, 13)]:
        pd.DataFrame(np.load("b.npy"), labels, labels).to_csv("b.csv")
        assert "do not match" in trompe("compare", "a.csv", "b.csv", status=2).stderr


def test_numbers_as_labels_are_matched_by_value(trompe):
    order = [0, *range(10, 0, -1), 11]
    pd.DataFrame(np.load("a.npy")).to_csv("a.csv")
    pd.DataFrame(np.load("a.npy")).iloc[order, order].to_csv("b.csv")
    assert run_compare(trompe, "a.csv", "b.csv")["spearman"]["value"] == pytest.approx(1)


def test_similarities_are_compared_only_with_similarities(trompe):
    for name in "ab":
        np.save(f"similar-{name}.npy", 1 / (1 + np.load(f"{name}.npy")))
    assert "holds similarities" in trompe("compare", "a.npy", "similar-b.npy", status=2).stderr
    actual = run_compare(trompe, "similar-a.npy", "similar-b.npy")["spearman"]["value"]
    assert actual == pytest.approx(compare(load_pairs("a"), load_pairs("b"), "spearman").item())


@pytest.mark.parametrize("participant_count", [3, 66])
def test_the_array_of_an_rsatoolbox_rdms_object_is_a_stack(trompe, participant_count):
    noise = np.random.default_rng(2).random((participant_count, 66))
    rdms = RDMs(load_pairs("a") + noise)
    np.save("people.npy", rdms.dissimilarities)
    actual = run_compare(trompe, "b.npy", "--people", "people.npy", "--bootstraps", 0)["spearman"]
    assert actual["value"] == pytest.approx(compare(load_pairs("b"), rdms, "spearman").mean())


def test_results_depend_on_the_seed_and_not_on_the_threads(trompe):
    first = run_compare(trompe, "a.npy", "b.npy", "--threads", 1, "--out", "table.csv")
    assert (
        run_compare(trompe, "a.npy", "b.npy")
        == first
        != run_compare(trompe, "a.npy", "b.npy", "--seed", 1)
    )
    assert pd.read_csv("table.csv")["lo"].item() == pytest.approx(first["spearman"]["lo"])


def test_what_cannot_be_compared_is_named(trompe):
    np.save("cross.npy", np.random.default_rng(0).random((12, 12)))
    np.save("small.npy", 1 - np.eye(5))
    load_labelled("b").assign(total=1).to_csv("total.csv")
    trompe("rdm", "a.npy", "--metric", "cosine", "--out", "cosine.csv")
    for arguments, cause in [
        (["cross.npy"], "not symmetric"),
        (["small.npy"], "5 stimuli"),
        (["total.csv"], "12 rows and 13 columns"),
        (["cosine.csv", "--measure", "cka"], "needs euclidean"),
        (["b.npy", "--measure", "spearmann"], "Did you mean 'spearman'"),
        ([], "two matrices"),
    ]:
        assert cause in trompe("compare", "a.npy", *arguments, status=2).stderr


@pytest.mark.parametrize(
    ("chunk", "count", "cause"),
    [("1,", 200_000, "100000 columns"), ("1\n", 10_000_002, "10000000 rows")],
)
def test_tables_past_the_limits_are_rejected_at_once(trompe, tmp_path, chunk, count, cause):
    (tmp_path / "large.csv").write_text(chunk * count)
    assert cause in capped(trompe, "compare", "a.npy", "large.csv", megabytes=200, status=2).stderr
