"""What Python adds to the library's time. The two sides take turns, and each keeps its best."""

import subprocess
import sys
from collections.abc import Callable
from subprocess import PIPE

import numpy as np
from timing import BUILD, best_seconds, print_table, timing_program

PACKAGE = BUILD / "python"
sys.path.insert(0, str(PACKAGE))
import trompe  # noqa: E402

network = trompe.model("resnet18")
noise = np.random.default_rng(0).random((32, 224, 224, 3), np.float32)
CALLS: list[tuple[str, str, int, Callable[[], object]]] = [
    ("draw", "Drawing a 768 px figure", 200, lambda: trompe.draw("zollner").render(768)),
    ("one", "ResNet-18, one image", 100, lambda: trompe.features(noise[0], network)),
    ("many", "ResNet-18, 32 images", 10, lambda: trompe.features(noise, network)),
    ("rdm", "Distances, 32 × 150,528", 50, lambda: trompe.rdm(noise)),
    (
        "study",
        "A Müller-Lyer study",
        4,
        lambda: trompe.study(network, "muller-lyer", bistable=False),
    ),
]

rows = []
with subprocess.Popen(
    timing_program("python_overhead"), stdin=PIPE, stdout=PIPE, text=True
) as peer:
    assert peer.stdin and peer.stdout
    for name, title, repeats, call in CALLS:
        library = python = float("inf")
        for _ in range(repeats):
            print(name, file=peer.stdin, flush=True)
            library = min(library, float(peer.stdout.readline()))
            python = min(python, best_seconds(call, 1))
        rows.append((title, 1000 * library, 1000 * python, f"{python / library - 1:+.1%}"))
print_table(["Call", "C++, ms", "Python, ms", "Added"], rows)

seconds = best_seconds(
    lambda: subprocess.check_call([sys.executable, "-c", "import trompe"], cwd=PACKAGE)
)
print(f"Starting Python and importing trompe: {seconds:.2f} s")
