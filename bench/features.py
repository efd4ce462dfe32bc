"""The last layer's features from PNG files, against OpenVINO and ONNX Runtime in float32.

Each time is a whole process. The second ratio leaves out the peer's start-up and file handling, but
not trompe's, so it is a lower bound for large jobs.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from features_data import DATA_DIRECTORY, IMAGE_KINDS, export_model, write_images
from features_peer import PEERS
from timing import PROGRAM, print_table, time_process

CNNS = ["vgg16", "resnet50", "inception_v3", "densenet121"]
MODERN_MODELS = ["convnext_tiny", "vit_small_patch16_224"]
OUTPUT = DATA_DIRECTORY / "features.npy"


def time_trompe(name: str, images: Path, options: argparse.Namespace) -> float:
    command = [PROGRAM, "features", images, "--model", name, "--threads", options.threads]
    return time_process([*command, "--out", OUTPUT, "--force"], options.cpu_time)[0]


def time_peer(peer: str, model: Path, images: Path, options: argparse.Namespace) -> list[float]:
    """The seconds of the process and of its inference. Also compares the features with OUTPUT."""
    output = DATA_DIRECTORY / "peer.npy"
    script = Path(__file__).with_name("features_peer.py")
    command = [sys.executable, script, peer, model, images, output, options.batch, options.threads]
    seconds, printed = time_process(command, options.cpu_time)
    actual = np.load(OUTPUT)
    expected = np.load(output).reshape(actual.shape)
    # On photographs, float32 ViT-S is over 1e-4 from float64 in PyTorch too.
    assert np.abs(actual - expected).max() < 1e-3 * np.abs(expected).max(), model
    return [seconds, float(printed.split()[options.cpu_time])]


def format_row(name: str, seconds: np.ndarray) -> list[object]:
    """`seconds` holds each peer's process, the best process, the best inference, and trompe's."""
    process, inference, *own = seconds[len(PEERS) :]
    cells = [f"{time:.2f} ({process / time:.2f}×, {inference / time:.2f}×)" for time in own]
    return [name, *seconds[: len(PEERS)], inference, *cells]


def compare(options: argparse.Namespace) -> None:
    listing = json.loads(subprocess.check_output([PROGRAM, "models", "--json"]))["models"]
    models = {row["model"]: row for row in listing}
    directories = {
        size: [write_images(kind, options.images, size) for kind in options.kinds]
        for size in {models[name]["input"] for name in options.models}
    }
    times = {}
    for name in options.models:
        size = models[name]["input"]
        model = export_model(models[name]["weights"], size)
        # This untimed run downloads the weights and brings them into the page cache.
        time_trompe(name, directories[size][0] / "00000.png", options)
        own_rounds, peer_rounds = [], []
        # In turns, so that a busy host affects all alike.
        for _ in range(options.rounds):
            own_rounds.append([time_trompe(name, images, options) for images in directories[size]])
            # The peers' time does not depend on the images.
            images = directories[size][-1]
            peer_rounds.append([time_peer(peer, model, images, options) for peer in PEERS])
        own, peers = np.min(own_rounds, axis=0), np.min(peer_rounds, axis=0)
        times[name] = np.array([*peers[:, 0], *peers.min(axis=0), *own])
    if set(CNNS) <= times.keys():
        times["The four CNNs"] = np.sum([times[name] for name in CNNS], axis=0)
    header = [f"Seconds for {options.images} images", *PEERS, "Best inference alone"]
    header += [f"trompe, {kind}" for kind in options.kinds]
    print_table(header, [format_row(name, seconds) for name, seconds in times.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=CNNS + MODERN_MODELS)
    parser.add_argument("--kinds", nargs="+", choices=IMAGE_KINDS, default=list(IMAGE_KINDS))
    parser.add_argument("--images", type=int, default=48, help="a multiple of --batch")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest of each counts")
    parser.add_argument("--batch", type=int, default=1, help="the peers' batch size")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    compare(parser.parse_args())


if __name__ == "__main__":
    main()
