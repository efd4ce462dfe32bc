"""Drawing an 800 px figure from its parameters, on one core, beside Pyllusion."""

import io
import subprocess
from functools import partial
from typing import Any

import pyllusion
from timing import best_seconds, print_table, timing_program

# Each figure's class in Pyllusion, a context and a difference.
FIGURES = {
    "contrast": ("Contrast", 22.5, 8),
    "delboeuf": ("Delboeuf", 1.55, 0.3),
    "ebbinghaus": ("Ebbinghaus", 1.45, 0.3),
    "muller-lyer": ("MullerLyer", 35, 0.2),
    "poggendorff": ("Poggendorff", 32, 0.1),
    "ponzo": ("Ponzo", 18, 0.2),
    "rod-frame": ("RodFrame", 10, 3),
    "vertical-horizontal": ("VerticalHorizontal", 47.5, 0.1),
    "white": ("White", 12.5, 8),
    "zollner": ("Zollner", 55, 2),
}


def draw_with_peer(name: str, context: float, difference: float) -> Any:
    illusion = getattr(pyllusion, name)(illusion_strength=context, difference=difference)
    return illusion.to_image(width=800, height=800)


def save_with_peer(name: str, context: float, difference: float) -> None:
    draw_with_peer(name, context, difference).save(io.BytesIO(), "PNG")


def main() -> None:
    times = {}
    for figure, (name, context, difference) in FIGURES.items():
        command = [str(timing_program("drawing")), f"2afc/{figure}", str(context), str(difference)]
        own = [float(line) for line in subprocess.check_output(command).split()]
        peer = [
            best_seconds(partial(work, name, context, difference), repeats=5)
            for work in (draw_with_peer, save_with_peer)
        ]
        times[figure] = [1000 * seconds for seconds in own + peer]
    times["all ten"] = [sum(column) for column in zip(*times.values(), strict=True)]
    print_table(
        [
            "Figure",
            "Pixels, ms",
            "Pyllusion",
            "Ratio",
            "As PNG, ms",
            "Pyllusion",
            "Ratio",
            "At 224 px, ms",
        ],
        [
            [
                figure,
                pixels,
                peer_pixels,
                round(peer_pixels / pixels),
                png,
                peer_png,
                peer_png / png,
                small,
            ]
            for figure, (pixels, png, small, peer_pixels, peer_png) in times.items()
        ],
    )


if __name__ == "__main__":
    main()
