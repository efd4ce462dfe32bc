"""A matrix of distances from float32 features in memory, against rsatoolbox."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from rsatoolbox.data import Dataset
from rsatoolbox.rdm import calc_rdm
from scipy.spatial.distance import pdist
from timing import BUILD, best_seconds, print_table, time_process, timing_program

# (rows, features, the fraction of zeros). A ReLU layer has zeros, and a transformer's has none.
CASES = [(1_000, 10_000, 0.6), (1_000, 10_000, 0.0)]
LARGE_CASE = (100, 3_000_000, 0.6)
CHECKED_ROWS = 3
ROUND_COUNT = 5


def make_features(count: int, width: int, zero_fraction: float) -> np.ndarray:
    """The second row is nearly the first."""
    features = np.random.default_rng(0).random((count, width), np.float32)
    features -= zero_fraction
    np.maximum(features, 0, out=features)
    features[1] = features[0] + np.float32(1e-4) * features[1]
    return features


def find_max_error(matrix: np.ndarray, features: np.ndarray, metric: str) -> float:
    rows = features[:CHECKED_ROWS].astype(np.float64)
    if metric == "correlation":
        rows -= rows.mean(axis=1, keepdims=True)
        exact = pdist(rows / np.linalg.norm(rows, axis=1, keepdims=True), "sqeuclidean") / 2
    else:
        exact = pdist(rows)
    return float(np.abs(matrix[np.triu_indices(CHECKED_ROWS, 1)] / exact - 1).max())


def measure(features: np.ndarray, metric: str, repeats: int, directory: Path) -> list[object]:
    command = [
        timing_program("distances"),
        directory / "x.npy",
        metric,
        repeats,
        directory / "d.npy",
    ]
    dataset = Dataset(features)
    results = []
    own = peer = np.inf
    # In turns, so that a busy host affects both alike.
    for _ in range(ROUND_COUNT):
        own = min(own, float(time_process(command)[1]))
        peer = min(peer, best_seconds(lambda: results.append(calc_rdm(dataset, metric)), repeats))
    matrix = results[-1].get_matrices()[0]
    if metric == "euclidean":
        matrix = np.sqrt(np.abs(matrix) * features.shape[1])
    errors = [
        find_max_error(each, features, metric) for each in (np.load(directory / "d.npy"), matrix)
    ]
    return [
        "{:,} × {:,}".format(*features.shape),
        f"{np.mean(features == 0):.0%}",
        metric,
        own,
        peer,
        peer / own,
        *errors,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="add correlation and wide features")
    is_full = parser.parse_args().full
    rows = []
    for case in [*CASES, LARGE_CASE] if is_full else CASES:
        features = make_features(*case)
        repeats = 2 if is_full else 10
        with tempfile.TemporaryDirectory(dir=BUILD) as directory:
            np.save(Path(directory) / "x.npy", features)
            for metric in ["euclidean", "correlation"] if is_full else ["euclidean"]:
                rows.append(measure(features, metric, repeats, Path(directory)))
    header = ["Features", "Zeros", "Metric", "trompe (s)", "rsatoolbox (s)", "Ratio"]
    print_table([*header, "trompe's relative error", "rsatoolbox's"], rows)


if __name__ == "__main__":
    main()
