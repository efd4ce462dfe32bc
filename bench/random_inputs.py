"""Inputs of a given size, drawn afresh and written to the working directory."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

RANDOM = np.random.default_rng()


def write_images(count: int) -> str:
    """Random strokes, in the directory `images`."""
    Path("images").mkdir()
    for index in range(count):
        image = Image.new("RGB", (300, 300), "white")
        for line in RANDOM.integers(0, 300, (4, 4)):
            ImageDraw.Draw(image).line(line.tolist(), "black", 3)
        image.save(f"images/{index}.png", compress_level=1)
    return "images"


def write_features(rows: int) -> str:
    np.save("features.npy", RANDOM.random((rows, 25000), np.float32))
    return "features.npy"


def write_matrices(size: int) -> str:
    for name in ("first.npy", "second.npy"):
        points = RANDOM.random((size, 5))
        np.save(name, np.linalg.norm(points[:, None] - points, axis=2))
    return "first.npy second.npy"


def write_trials(participant_count: int, is_continuous: bool = False) -> str:
    """Simulated choices, 500 for each participant. A staircase gives continuous levels."""
    count = 500 * participant_count
    contexts = RANDOM.choice([-20, -10, 10, 20], count)
    differences = RANDOM.choice(np.linspace(-0.4, 0.4, count if is_continuous else 8), count)
    chose_first = differences - 0.01 * contexts > RANDOM.normal(0, 0.1, count)
    columns = np.column_stack(
        [np.arange(count) % participant_count, contexts, differences, chose_first]
    )
    header = "participant,context,difference,chose_first"
    np.savetxt("trials.csv", columns, "%g", ",", header=header, comments="")
    return "trials.csv"
