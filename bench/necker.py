"""An ensemble of Necker-cube networks against compiled JAX, each as a whole process."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import PROGRAM, print_table, time_process

WEIGHT_COUNT = 20 * (100 + 20 + 20 + 2)


def compare(options: argparse.Namespace, directory: Path) -> None:
    random_bytes, output = directory / "bytes", directory / "peer.npy"
    np.random.default_rng().integers(0, 256, options.runs * WEIGHT_COUNT, "u1").tofile(random_bytes)
    command: list[object] = [
        PROGRAM,
        "bistable",
        "network",
        "--json",
        "--out",
        directory / "results",
    ]
    command += ["--runs", options.runs, "--random", f"file:{random_bytes}"]
    command += ["--threads", options.threads]
    # Five runs span about as long as the peer's one, so a busy host affects both alike.
    runs = sorted(time_process(command, options.cpu_time) for _ in range(5))
    own, printed = runs[len(runs) // 2]
    print("trompe's runs:", *(f"{seconds:.2f}" for seconds, _ in runs), end="\n\n")
    actual = np.array(json.loads(printed)["p0"], float)

    script = Path(__file__).with_name("necker_peer.py")
    patterns = directory / "results/matrices/bistable-patterns.npy"
    command = [sys.executable, script, patterns, random_bytes, output, options.batch]
    peer, printed = time_process([*command, options.threads], options.cpu_time)
    training = float(printed.split()[options.cpu_time])
    assert np.mean(abs(actual - np.load(output)) < 1e-6) > 0.99
    print_table(
        ["Networks", "trompe, s", "JAX, s", "Ratio", "JAX's training alone, s", "Ratio"],
        [[options.runs, own, peer, peer / own, training, training / own]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40_000, help="a multiple of --batch")
    parser.add_argument("--batch", type=int, default=16, help="JAX's batch size")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    with tempfile.TemporaryDirectory() as directory:
        compare(parser.parse_args(), Path(directory))


if __name__ == "__main__":
    main()
