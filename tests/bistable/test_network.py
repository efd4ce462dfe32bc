import csv
import subprocess
import sys

import numpy as np
import pytest
import torch
from bistable.necker_oracle import PATTERNS, train, tunnelling
from PIL import Image
from scipy import stats

torch.set_num_threads(1)


def network(trompe, *options, **keywords):
    return trompe.json("bistable", "network", *options, **keywords)


def write_bytes(path, runs, bytes_per_run=2840):
    drawn = np.random.default_rng(5).integers(0, 256, (runs, bytes_per_run), dtype=np.uint8)
    drawn.tofile(path)
    return drawn


def write_grids(directory, patterns, encode, suffix=".txt"):
    paths = [directory / f"pattern {index}{suffix}" for index in range(3)]
    for path, pattern in zip(paths, patterns, strict=True):
        path.write_bytes(encode(pattern))
    return paths


def as_lines(pattern, separator="", newline="\n", form="{:.0f}"):
    return "".join(separator.join(map(form.format, row)) + newline for row in pattern)


def test_the_papers_network_matches_autograd(trompe, tmp_path):
    drawn = write_bytes(tmp_path / "bytes", 11)
    result = network(trompe, "--runs", 11, "--random", f"file:{tmp_path / 'bytes'}")
    expected = train(drawn, PATTERNS, [20, 20, 20], 1000, 0.01, torch.relu)[:, 2]
    np.testing.assert_allclose(result["p0"], expected, atol=1e-9)
    np.testing.assert_allclose(result["p1"], 1 - expected, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "activation", "frozen"),
    [
        ("relu", torch.relu, [1, 3]),
        ("sigmoid", torch.sigmoid, [2]),
        ("tunnelling", lambda sums: tunnelling(sums, 1.7), [4]),
    ],
)
def test_options_and_outcomes_match_autograd(trompe, tmp_path, name, activation, frozen):
    patterns = np.random.default_rng(1).random((3, 4, 6))
    paths = write_grids(tmp_path, patterns, lambda p: as_lines(p, ",", form="{:.17g}").encode())
    drawn = write_bytes(tmp_path / "bytes", 40, 24 * 13 + 13 * 7 + 7 * 3 + 3 * 2)
    options = (
        f"--runs 40 --epochs 30 --rate 0.05 --layers 13,7,3 --thickness 1.7 --activation {name}"
    )
    result = network(
        trompe,
        *options.split(),
        *("--freeze", ",".join(map(str, frozen))),
        *("--random", f"file:{tmp_path / 'bytes'}", "--patterns", *paths),
    )
    expected = train(drawn, patterns, [13, 7, 3], 30, 0.05, activation, frozen)
    np.testing.assert_allclose(result["p0"], expected[:, 2], atol=1e-8)
    failed = np.flatnonzero((expected[:, 0] < 0.9) | (expected[:, 1] > 0.1)) + 1
    assert result["failed_runs"] == failed.tolist()


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], [0.0217766, 0.1064731]), (["--freeze", "1,2"], [0.0110189, 0.3227588])],
)
def test_recorded_quantum_bytes_give_the_known_results(trompe, test_data, options, expected):
    source = f"file:{test_data / 'bistable/quantum_bytes.bin'}"
    result = network(trompe, "--runs", 2, "--random", source, *options)
    assert result["p0"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("options", "fraction", "max_failed"), [([], 0.262, 50), (["--freeze", "1,2"], 0.197, 15)]
)
def test_runs_are_independent_and_have_the_known_distribution(
    trompe, options, fraction, max_failed
):
    result = network(trompe, "--runs", 10_000, *options)
    assert result["mean_p0"] == pytest.approx(0.5, abs=0.015)
    assert result["superposition_share"] == pytest.approx(fraction, abs=0.018)
    assert result["failed"] <= max_failed
    assert result["lag1"] == pytest.approx(0, abs=0.03)
    assert result["mean_dwell"] == pytest.approx(2, abs=0.06)


@pytest.mark.parametrize(("name", "fraction"), [("tunnelling", 0.846), ("sigmoid", 0.985)])
def test_other_activations_have_the_known_distribution(trompe, name, fraction):
    p0 = np.array(network(trompe, "--runs", 800, "--activation", name)["p0"])
    error = np.sqrt(fraction * (1 - fraction) / len(p0))
    assert np.mean((p0 > 0.1) & (p0 < 0.9)) == pytest.approx(fraction, abs=4 * error)


def test_failed_and_silent_runs_never_count_as_superposition(trompe, tmp_path):
    result = network(trompe, "--runs", 300, "--layers", "4,2", "--out", tmp_path)
    p0 = np.array(result["p0"])
    flagged = np.array(result["failed_runs"] + result["silent_runs"]) - 1
    trained = np.delete(p0, flagged)
    assert np.sum(p0 == 0.5) > 50 and not np.any(trained == 0.5)
    assert result["superposition_share"] == np.mean((trained > 0.1) & (trained < 0.9))
    with open(tmp_path / "tables/bistable-runs.csv", encoding="utf-8-sig") as file:
        outcomes = [row["outcome"] for row in csv.DictReader(file)]
    assert outcomes.count("failed") == result["failed"] > 0


def test_diverged_runs_are_failures(trompe):
    result = network(trompe, "--runs", 16, "--rate", 100, "--layers", "40,40,40,40")
    assert result["failed"] == 16 and result["superposition_share"] is None


def test_runs_depend_on_the_seed_alone(trompe):
    first = network(trompe, "--runs", 45, "--seed", 3, "--threads", 1)["p0"]
    assert network(trompe, "--runs", 99, "--random", "seed:3", "--threads", 2)["p0"][:45] == first
    assert network(trompe, "--runs", 45, "--seed", 4)["p0"] != first


def test_two_sources_are_compared_as_scipy_does(trompe, tmp_path):
    def compare(source):
        result = network(trompe, "--runs", 300, "--epochs", 200, "--against", source)
        samples = [
            np.delete(runs["p0"], np.array(runs["failed_runs"] + runs["silent_runs"], int) - 1)
            for runs in (result, result["against"])
        ]
        expected = stats.ks_2samp(*samples, method="exact")
        assert result["source_test"]["distance"] == pytest.approx(expected.statistic)
        assert result["source_test"]["p_value"] == pytest.approx(expected.pvalue)
        return expected.pvalue

    assert compare("seed:1") > 0.01
    assert compare("system") > 1e-7
    (write_bytes(tmp_path / "narrow", 300) // 4 + 96).tofile(tmp_path / "narrow")
    assert compare(f"file:{tmp_path / 'narrow'}") < 1e-6


@pytest.mark.parametrize(
    "encode",
    [
        lambda p: as_lines(p).encode(),
        lambda p: ("\n" + as_lines(p, newline=" \r\n") + "\r\n").encode("utf-8-sig"),
        lambda p: as_lines(p, "\t", "\r\n").encode("utf-16"),
        lambda p: as_lines(p, " ", form="{:.18e}").encode(),
        lambda p: as_lines(p, ",", ",\n").encode(),
        lambda p: as_lines(p, ";", form="{:.1f}").replace(".", ",").encode(),
    ],
)
def test_grids_as_participants_save_them_give_the_same_runs(trompe, tmp_path, encode):
    paths = write_grids(tmp_path, PATTERNS, encode)
    own = network(trompe, "--runs", 3, "--patterns", *paths)
    assert own["p0"] == network(trompe, "--runs", 3)["p0"]


@pytest.mark.parametrize("extension", ["PNG", "tiff", "bmp"])
def test_images_are_resized_with_dark_as_ink(trompe, tmp_path, extension):
    paths = [tmp_path / f"{index}.{extension}" for index in range(3)]
    for path, pattern in zip(paths, PATTERNS, strict=True):
        Image.fromarray(np.kron(255 - 255 * pattern, np.ones((7, 7))).astype(np.uint8)).save(path)
    own = network(trompe, "--runs", 3, "--patterns", *paths)
    assert own["p0"] == pytest.approx(network(trompe, "--runs", 3)["p0"])


@pytest.mark.parametrize(
    ("grids", "message"),
    [
        (["01\n10", "01\n10", "11\n11"], "are the same"),
        (["01\n10", "11\n10", "00\n00"], "is blank"),
        (["01\n10", "11\n10", "111\n111"], "three of one size"),
        (["0,255\n255,0", "11\n10", "11\n11"], "holds 255"),
        (["010\n111\n10\n111", "11\n10", "11\n11"], "line 3"),
    ],
)
def test_bad_patterns_are_named(trompe, tmp_path, grids, message):
    paths = write_grids(tmp_path, grids, str.encode)
    assert message in trompe("bistable", "network", "--patterns", *paths, status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--runs 0", "runs=0 is out of range"),
        ("--activation tunneling-ish", "tunnelling"),
        ("--layers 20,0", "0 units"),
        ("--freeze 5", "no layer 5"),
        ("--random seed:-1", "not a seed"),
        ("--random sytem", "system"),
        ("--random file:", "file:PATH"),
        ("--random seed:2 --against seed:2", "same bytes"),
    ],
)
def test_bad_options_are_named(trompe, options, message):
    assert message in trompe("bistable", "network", *options.split(), status=2).stderr


def test_a_short_file_or_pipe_says_how_many_bytes_are_needed(trompe, tmp_path):
    write_bytes(tmp_path / "bytes", 8)
    command = ["bistable", "network", "--runs", "9", "--random"]
    message = "gives 22720 bytes, but 25560 are needed"
    assert message in trompe(*command, f"file:{tmp_path / 'bytes'}", status=2).stderr
    with subprocess.Popen(["cat", tmp_path / "bytes"], stdout=subprocess.PIPE) as pipe:
        assert message in trompe(*command, "file:/dev/stdin", stdin=pipe.stdout, status=2).stderr


def test_digits_saved_as_text_are_not_taken_for_bytes(trompe, tmp_path):
    path = tmp_path / "digits"
    path.write_text(write_bytes(path, 1).tobytes().hex())
    result = trompe("bistable", "network", "--runs", 1, "--random", f"file:{path}", status=2)
    assert "like text" in result.stderr


def test_memory_grows_with_the_results_and_not_with_the_weights(trompe):
    # A child's peak starts from its parent's size, so a small process starts the program.
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )

    def peak_bytes(runs):
        command = [trompe.path, "bistable", "network", "--epochs", "0", "--runs", str(runs)]
        command += ["--threads", "2"]
        return 1024 * int(subprocess.check_output([sys.executable, "-c", launcher, *command]))

    # Each thread's working memory reaches its limit below 40,000 runs.
    assert peak_bytes(340_000) - peak_bytes(40_000) < 300_000 * 50
