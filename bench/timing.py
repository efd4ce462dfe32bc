"""What the benchmarks share: paths, a stopwatch and a table."""

import os
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
PROGRAM = BUILD / "bin/trompe"


def timing_program(name: str) -> Path:
    return BUILD / "bench" / f"bench_{name}"


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, since other processes only ever add time."""
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        durations.append(time.perf_counter() - start)
    return min(durations)


def time_process(command: Sequence[object], uses_cpu_time: bool = False) -> tuple[float, str]:
    """The wall-clock or CPU seconds of a whole process, and its standard output."""

    def read_clock() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime if uses_cpu_time else time.perf_counter()

    # Otherwise a process that syncs its output also waits for inputs that were just written.
    os.sync()
    start = read_clock()
    output = subprocess.check_output([str(word) for word in command], text=True)
    return read_clock() - start, output


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        cells = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row]
        print("| " + " | ".join(cells) + " |")
    print(flush=True)
