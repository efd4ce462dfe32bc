import numpy as np
import pytest
from scipy import stats

QUICK = ["--runs", 200, "--blocks", 1, "--steps", 100]


def compare(trompe, *options):
    result = trompe.json("bistable", "compare", *options)
    return {row["source"]: row for row in result["dwell"]}, result


def test_the_papers_models_have_neither_the_human_shape_nor_serial_correlation(trompe):
    rows, _ = compare(trompe)
    for model in ["network", "oscillator", "coin flip"]:
        assert rows[model]["shape_differs"] and rows[model]["lag1_differs"]
    assert rows["network"]["mean"] == pytest.approx(2, abs=0.1)
    assert rows["network"]["mixed_share"] == pytest.approx(0.262, abs=0.025)
    assert [source for source, row in rows.items() if row["fitted"]] == ["fitted rivalry model"]
    assert rows["fitted rivalry model"]["cv"] == pytest.approx(rows["people"]["cv"], abs=0.06)


def test_heating_by_measurement_is_pointed_out(trompe):
    warning = "Measuring heated the oscillator"
    assert warning not in trompe("bistable", "compare", *QUICK).stdout
    assert warning in trompe("bistable", "compare", *QUICK, "--interval", 0.14).stdout


def test_the_numbers_do_not_depend_on_the_threads(trompe):
    options = ["--runs", 200, "--blocks", 3, "--measurements", 40, "--steps", 100]
    assert compare(trompe, *options, "--threads", 1) == compare(trompe, *options, "--threads", 2)


def test_the_built_in_figures_are_those_of_the_public_reports(trompe, test_data):
    built_in, built_in_result = compare(trompe, *QUICK)
    read, read_result = compare(
        trompe, *QUICK, "--responses", test_data / "people/necker_human.csv"
    )
    for actual, expected in zip(
        built_in_result["observers"], read_result["observers"], strict=True
    ):
        assert actual == pytest.approx(expected, abs=2e-4)
    distance = read["people"]["shape_distance"]
    assert built_in["people"]["shape_distance"] == pytest.approx(distance, abs=1e-4)
    assert (read["people"]["n"], round(read["people"]["gamma_shape"], 2)) == (2025, 2.27)


def test_a_users_reports_replace_the_built_in_figures(trompe, tmp_path):
    durations = np.random.default_rng(0).gamma(9, 0.4, 401)
    lines = [f"me,{['left', 'right'][index % 2]},{time}" for index, time in enumerate(durations)]
    (tmp_path / "mine.csv").write_text("\n".join(["observer,state,duration", *lines]))
    rows, _ = compare(trompe, *QUICK, "--responses", tmp_path / "mine.csv")

    complete = durations[:-1]
    shape, _, scale = stats.gamma.fit(complete, floc=0)
    distance = stats.kstest(complete, stats.gamma(shape, scale=scale).cdf).statistic
    assert "mine.csv" in rows["people"]["method"]
    assert rows["people"]["gamma_shape"] == pytest.approx(shape)
    assert rows["people"]["shape_distance"] == pytest.approx(distance)
    assert rows["fitted rivalry model"]["mean"] == pytest.approx(complete.mean(), rel=0.05)
    assert rows["fitted rivalry model"]["cv"] == pytest.approx(stats.variation(complete), abs=0.03)


def test_a_study_includes_the_models_even_with_too_few_reports(trompe, tmp_path):
    (tmp_path / "few.csv").write_text("observer,state,duration\na,left,1\na,right,2\na,left,3\n")
    options = ["--models", "pixels", "--illusions", "muller-lyer", "--out", tmp_path / "out"]
    trompe("study", *options, "--responses", tmp_path / "few.csv")
    assert "Pastukhov" in (tmp_path / "out/tables/bistable-dwell.csv").read_text()
    assert "too few complete percepts" in (tmp_path / "out/results.json").read_text()
