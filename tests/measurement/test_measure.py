import csv
import importlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

from trompe import Measurement

ROOT = Path(__file__).resolve().parents[2]
SMALL = ["--training", 120, "--shifts", 2]


def read_table(directory, name):
    return list(csv.DictReader((directory / "tables" / f"{name}.csv").open()))


def test_the_readout_agrees_with_pytorch_and_numpy(trompe, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    peer = importlib.import_module("readout_peer")
    arguments = ["2afc/muller-lyer", "--models", "resnet18", "--strength", 35, "--training", 200]
    result = trompe.json("measure", *arguments, "--sigma", 0.1, "--no-controls")
    peer.save_images("2afc/muller-lyer", 200, [35], tmp_path)
    expected = peer.measure("resnet18", tmp_path, 0.1)

    estimates = result["estimates"]
    assert [row["layer"] for row in estimates] == list(expected)
    # Both branches of the matched threshold are compared.
    assert {row["precision_ratio"] > 1 for row in estimates if row["valid"]} == {True, False}
    for row in estimates:
        threshold, biases = expected[row["layer"]]["standard"]
        assert (row["reason"] == "coarser than people") == (threshold > 0.3)
        if row["valid"]:
            assert row["threshold"] == pytest.approx(threshold, rel=0.002)
            assert row["bias"] == pytest.approx(biases[0], abs=0.001)
            assert row["lo"] < row["bias"] < row["hi"]
            assert row["half_bias"] == pytest.approx(
                expected[row["layer"]]["half"][1][0], abs=0.002
            )

    [human_bias] = [row["bias"] for row in result["people"] if row["strength"] == 35]
    assert len(result["sensitivity"]) == 2
    for row in result["sensitivity"]:
        _, biases = expected["late"][row["specification"]]
        assert row["score"] * human_bias == pytest.approx(biases[0], abs=0.001)


def test_controls_are_added_and_threads_change_nothing(trompe, tmp_path):
    arguments = ["2afc/contrast", "--models", "resnet18", "--layers", "L1", "--strength", 9, *SMALL]
    one = trompe.json("measure", *arguments, "--threads", 1)
    models = [row["model"] for row in one["scoreboard"]]
    assert models == ["resnet18", "resnet18:untrained", "pixels"]
    assert trompe.json("measure", *arguments, "--out", tmp_path)["estimates"] == one["estimates"]
    again = trompe("measure", *arguments, "--out", tmp_path)
    assert "3 of 3 work units came from the cache" in again.stderr
    assert "Makowski" in again.stdout
    assert "cache" not in trompe("measure", *arguments, "--out", tmp_path, "--seed", 1).stderr


def test_short_training_is_named(trompe):
    result = trompe("measure", "2afc/contrast", "--models", "pixels", "--strength", 18, *SMALL)
    assert "Training was cut from 2000 figures to 120" in result.stdout


def test_responses_replace_the_published_data(trompe, tmp_path):
    """The responses are simulated, with a known bias and precision."""
    random = np.random.default_rng(0)
    lines = ["participant,illusion,context,difference,chose_first"]
    for trial in range(3000):
        context, difference = random.choice([-10, 10]), round(random.uniform(-12, 12), 2)
        probability = 0.02 + 0.96 * norm.cdf((difference - 4 * np.sign(context)) / 3)
        lines.append(
            f"s{trial % 6},contrast,{context},{difference},{int(random.random() < probability)}"
        )
    path = tmp_path / "simulated.csv"
    path.write_text("\n".join(lines))
    result = trompe.json(
        "measure", "2afc/contrast", "--models", "pixels", *SMALL, "--responses", path
    )
    [human_bias], [cell] = result["people"], result["scoreboard"]
    [estimate] = [row for row in result["estimates"] if row["scored"]]
    assert (human_bias["people"], human_bias["strength"], estimate["strength"]) == (
        "responses",
        10,
        10,
    )
    assert (human_bias["bias"], result["figures"][0]["sigma"]) == pytest.approx((4, 3), abs=0.4)
    assert cell["score"] == pytest.approx(estimate["bias"] / human_bias["bias"])


def test_measurements_combine_and_take_a_users_scores(trompe, tmp_path):
    def measure(name, figure, *more):
        trompe("measure", figure, "--models", "pixels", *SMALL, *more, "--out", tmp_path / name)
        return tmp_path / name

    parts = [measure("a", "2afc/white"), measure("b", "2afc/contrast")]
    scores = tmp_path / "scores.csv"
    scores.write_text("Our benchmark\nModel;Brain-Score;Note\nPixels;0,03;raw\nvgg16;0,5;\n")
    out = tmp_path / "all"
    trompe("measure", "--from", *parts, parts[0], "--scores", scores, "--out", out)
    assert read_table(out, "scoreboard") == [
        row for part in parts for row in read_table(part, "scoreboard")
    ]
    [point] = read_table(out, "scoreboard-against")
    assert (point["measure"], point["model"], point["value"]) == ("Brain-Score", "pixels", "0.03")

    other = measure("c", "2afc/white", "--sigma", 9)
    assert "differ in 'sigma'" in trompe("measure", "--from", parts[0], other, status=2).stderr


def test_combined_strengths_are_scored_as_one_run(trompe, tmp_path):
    arguments = ["2afc/contrast", "--models", "pixels", *SMALL, "--strength"]
    trompe("measure", *arguments, 18, 27, "--out", tmp_path / "a")
    trompe("measure", *arguments, 9, 18, "--out", tmp_path / "b")
    actual = trompe.json("measure", "--from", tmp_path / "a", tmp_path / "b")
    expected = trompe.json("measure", *arguments, 9, 18, 27)
    for table in ("estimates", "layers", "scoreboard", "sensitivity", "summary"):
        assert actual[table] == expected[table]


def test_a_version_1_measurement_opens_and_is_not_combined(trompe, tmp_path):
    shutil.unpack_archive(ROOT / "tests/stored/measurement-1.tar.gz", tmp_path)
    stored = tmp_path / "measurement"
    assert list(Measurement.load(stored).scoreboard.layer) == ["pixels", "pixels"]
    assert "method version 1" in trompe("measure", "--from", stored, status=2).stderr


def test_parameters_are_set_and_recorded(trompe, tmp_path):
    arguments = ["--models", "pixels", "--strength", 0.31, *SMALL, "--out"]
    default = trompe.json("measure", "2afc/delboeuf", *arguments, tmp_path / "a")
    moved = trompe.json("measure", "2afc/delboeuf", "centre_x=120", *arguments, tmp_path / "b")
    assert moved["figures"][0]["parameters"] == "centre_x=120"
    assert moved["estimates"][0]["bias"] != default["estimates"][0]["bias"]
    combined = trompe("measure", "--from", tmp_path / "a", tmp_path / "b", status=2)
    assert "differ in 'parameters'" in combined.stderr


def test_a_study_file_can_request_a_scoreboard(trompe, tmp_path):
    plan = tmp_path / "study.toml"
    plan.write_text(
        'models = ["pixels"]\nillusions = ["muller-lyer"]\nbistable = false\n'
        'measure = ["2afc/contrast"]\n'
    )
    trompe("study", plan, "--out", tmp_path / "out")
    [cell] = read_table(tmp_path / "out", "scoreboard")
    assert (cell["figure"], cell["model"], cell["valid"]) == ("2afc/contrast", "pixels", "true")


def test_a_study_that_measures_names_a_missing_model_once(trompe, tmp_path):
    plan = tmp_path / "study.toml"
    plan.write_text(
        'models = ["vgg19"]\nillusions = ["muller-lyer"]\nbistable = false\n'
        'measure = ["2afc/contrast"]\n'
    )
    offline = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    result = trompe("study", plan, "--out", tmp_path / "out", status=3, env=offline)
    assert result.stdout.count("Models not run") == 1


def test_a_missing_model_does_not_stop_the_rest(trompe, tmp_path):
    offline = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    arguments = ["2afc/contrast", "--models", "vgg19", "--strength", 9, *SMALL]
    result = trompe.json("measure", *arguments, status=3, env=offline)
    assert [row["model"] for row in result["missing_models"] + result["scoreboard"]] == [
        "vgg19",
        "pixels",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hermann-grid"], "no bias to measure"),
        (["2afc/ponso"], "Did you mean '2afc/ponzo'"),
        (["2afc/ponzo", "--strength", "0"], "must be above 0, got 0"),
        (["2afc/ponzo", "--strength", "80"], "out of range"),
        (["2afc/ponzo", "--training", "1000000"], "from 40 to 8000"),
        (["2afc", "--sigma", "1"], "one figure"),
        (["2afc/delboeuf", "centre_z=1"], "Did you mean 'centre_x'"),
        (["2afc/delboeuf", "centre_x=1"], "out of range"),
        (["2afc/delboeuf", "context=1"], "varies 'context' itself"),
        (["muller-lyer", "length=200"], "varies 'length' itself"),
        ([], "Name figures"),
    ],
)
def test_bad_input_is_named(trompe, arguments, message):
    assert message in trompe("measure", *arguments, "--models", "pixels", status=2).stderr
