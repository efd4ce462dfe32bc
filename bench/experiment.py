"""How soon the experiment shows a key press, and `trompe fit` against the same fit in SciPy."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy import optimize, special
from timing import PROGRAM, best_seconds, print_table

PARTICIPANTS, STRENGTHS, LEVELS, REPEATS, RESAMPLES = 40, 3, 16, 4, 1000
DIFFERENCES = np.linspace(-0.5, 0.5, LEVELS)


def compute_probability(pse: np.ndarray, sigma: float) -> np.ndarray:
    return 0.02 + 0.96 * special.ndtr((DIFFERENCES - pse) / sigma)


def fit_with_scipy(firsts: np.ndarray, total: int, start: np.ndarray) -> np.ndarray:
    def compute_cost(values: np.ndarray) -> float:
        p = compute_probability(values[0], np.exp(values[1]))
        return -(firsts @ np.log(p) + (total - firsts) @ np.log1p(-p))

    return optimize.minimize(compute_cost, start, method="L-BFGS-B").x


def bootstrap_with_scipy(counts: np.ndarray) -> None:
    """It is given the counts, so it reads no file, and fits nobody alone."""
    random = np.random.default_rng(0)
    for participants in counts:
        estimate = fit_with_scipy(
            participants.sum(axis=0), PARTICIPANTS * REPEATS, np.array([0.0, -2.0])
        )
        for copies in random.multinomial(
            PARTICIPANTS, [1 / PARTICIPANTS] * PARTICIPANTS, RESAMPLES
        ):
            fit_with_scipy(copies @ participants, PARTICIPANTS * REPEATS, estimate)


def time_fits(directory: Path) -> None:
    random = np.random.default_rng(0)
    pses = random.normal(0.15, 0.05, (STRENGTHS, PARTICIPANTS, 1))
    counts = random.binomial(REPEATS, compute_probability(pses, 0.1))
    lines = [
        f"{participant},{strength + 1},{DIFFERENCES[level]},{int(repeat < count)}\n"
        for (strength, participant, level), count in np.ndenumerate(counts)
        for repeat in range(REPEATS)
    ]
    path = directory / "simulated.csv"
    path.write_text("participant,context,difference,chose_first\n" + "".join(lines))
    command = [str(PROGRAM), "fit", str(path), "--resamples", str(RESAMPLES)]
    own = best_seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    peer = best_seconds(lambda: bootstrap_with_scipy(counts), repeats=1)
    job = f"{len(lines)} trials, {STRENGTHS} strengths, {RESAMPLES} resamples"
    print_table(["Fit", "trompe (s)", "SciPy (s)", "Ratio"], [[job, own, peer, peer / own]])


def time_keys() -> None:
    script = Path(__file__).with_name("key_latency.js")
    rows = [
        [figure, np.median(times["keys"]), max(times["keys"]), np.median(times["responses"])]
        for figure, times in json.loads(subprocess.check_output(["node", script])).items()
    ]
    print_table(
        ["Block", "Key to frame, median (ms)", "Worst (ms)", "Saving a response (ms)"], rows
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_fits(Path(scratch))
    time_keys()
