"""Measures each figure back from its image."""

import colorsys
import itertools

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scipy import ndimage


@pytest.fixture
def draw(trompe, tmp_path):
    """Gives an image as (y, x, 3), from 0 to 1."""
    numbers = itertools.count()

    def run(figure, variant="figure", **parameters):
        path = tmp_path / f"{next(numbers)}.png"
        words = [f"{name}={value}" for name, value in parameters.items()]
        trompe("draw", figure, *words, "--variant", variant, "--out", path)
        return np.asarray(Image.open(path).convert("RGB")) / 255

    return run


class Blot:
    """A connected patch of ink, measured by its moments. The origin is central, and y is up."""

    def __init__(self, ink):
        rows, columns = np.nonzero(ink)
        middle = (len(ink) - 1) / 2
        points, weights = np.array([columns - middle, middle - rows]), ink[rows, columns]
        self.area = weights.sum()
        self.x, self.y = points @ weights / self.area
        variances, axes = np.linalg.eigh(np.cov(points, aweights=weights, bias=True))
        self.length = np.sqrt(12 * variances[1])
        self.angle = (np.degrees(np.arctan2(axes[1, 1], axes[0, 1])) + 90) % 180 - 90
        self.diameter = 2 * np.sqrt(self.area / np.pi)
        self.width, self.height = np.ptp(points, axis=1) + 1

    def y_at(self, x):
        return self.y + (x - self.x) * np.tan(np.radians(self.angle))


def blots(ink, order):
    labels, count = ndimage.label(ink > 0, np.ones((3, 3)))
    found = [Blot(ink * (labels == label)) for label in range(1, count + 1)]
    return sorted(found, key=(lambda blot: -blot.y) if order == "down" else lambda blot: blot.x)


def red(image):
    return image[..., 0] - image[..., 1]


def black(image):
    return 1 - image[..., 0]


def level(image, x, y):
    return round(255 * image[int(len(image) / 2 - y), int(len(image) / 2 + x), 1])


@pytest.mark.parametrize(
    ("fins", "length", "reach"), [("arrows", 253.3, 0), ("tails", 226.7, 70.7)]
)
def test_muller_lyer(draw, fins, length, reach):
    values = dict(fins=fins, length=240, setting=13.3)
    shaft = Blot(draw("muller-lyer", "target-mask", **values)[..., 0])
    assert (shaft.area / 4, shaft.x, shaft.angle) == approx((length, 0, 0), abs=0.01)
    figure = Blot(black(draw("muller-lyer", **values)))
    assert (figure.width, figure.height) == approx((length + reach + 3, 70.7 + 3), abs=2)


@pytest.mark.parametrize(("angle", "setting"), [(15, 0), (45, 0), (30, 20), (75, -7.5)])
def test_poggendorff(draw, angle, setting):
    values = dict(angle=angle, bar_width=240, setting=setting)
    ink = draw("poggendorff", "target-mask", **values)[..., 0]

    def fit_segment(rows):
        middles = ink[rows] @ (np.arange(1280) - 639.5) / ink[rows].sum(axis=1)
        slope = np.polyfit(rows, middles, 1)[0]
        return np.degrees(np.arctan(1 / slope)), np.mean(middles - (rows - 639.5) / tangent)

    tangent = np.tan(np.radians(angle))
    upper_angle, upper_x = fit_segment(np.arange(490, 520))
    lower_angle, lower_x = fit_segment(np.arange(760, 790))
    assert (upper_angle, lower_angle) == approx((angle, angle), abs=0.02)
    assert (upper_x, lower_x) == approx((0, -setting), abs=0.02)
    assert black(draw("poggendorff", **values))[:, 640].sum() == approx(240)


@pytest.mark.parametrize("setting", [0, 0.02, 0.5])
def test_zollner(draw, setting):
    values = dict(angle=30, spacing=35, crossing=0.75, setting=setting)
    upper, lower = blots(draw("zollner", "target-mask", **values)[..., 0], "down")
    assert (upper.angle, lower.angle) == approx((-setting, setting), abs=0.0005)
    assert (upper.y, lower.y) == approx((90, -90), abs=0.01)
    arms = black(draw("zollner", **values))
    arms[: 384 - 80] = arms[384 - 10 :] = 0
    first, second, *_ = blots(arms, "right")
    assert (first.angle, second.x - first.x) == approx((30, 35), abs=0.1)


def test_hermann_grid(draw):
    dots = blots(draw("hermann-grid", "target-mask", radius=7)[..., 0], "right")
    assert [dot.diameter for dot in dots] == approx([14] * 36, abs=0.01)
    image = draw("hermann-grid", bars="green", shade=64)
    assert level(image, dots[0].x, dots[0].y) == 64
    assert image[0].sum(axis=0) == approx([0, 60, 0], abs=0.05)


@pytest.mark.parametrize("depth", [0, 1, 2, 3])
def test_colour_assimilation(draw, depth):
    image = draw("colour-assimilation", hue=210, depth=depth)
    stripes = ((np.arange(45) + 0.5) * 768 / 45).astype(int)
    expected = np.tile([[0.0] * 3, [0.5] * 3, [1.0] * 3], (15, 1))
    assert image[150, stripes] == approx(expected, abs=0.003)
    expected[slice(9, 36) if depth == 0 else slice(8 + depth, 36, 3)] = colorsys.hsv_to_rgb(
        7 / 12, 1, 1
    )
    assert image[160, stripes] == approx(expected, abs=0.003)


def test_two_choice_muller_lyer(draw):
    image = draw("2afc/muller-lyer", context=30, difference=0.123)
    top, bottom = blots(red(image), "down")
    assert (top.length, top.y, bottom.length, bottom.y) == approx((224.6, 200, 200, -200), abs=0.02)
    image[200 - 6 :] = 1
    left, right = blots(black(image), "right")
    assert (left.angle, right.angle) == approx((60, -60), abs=0.1)


def test_ponzo(draw):
    image = draw("2afc/ponzo", context=10, difference=-0.2)
    assert [shaft.length for shaft in blots(red(image), "down")] == approx([200, 240], abs=0.02)
    left, right = blots(black(image), "right")
    assert (left.angle, left.x, right.angle, right.height) == approx((-80, -200, 80, 800), abs=0.02)


def test_two_choice_poggendorff(draw):
    image = draw("2afc/poggendorff", context=25, difference=0.1)
    left, right = blots(red(image), "right")
    assert (left.angle, right.angle) == approx((-25, -25), abs=0.02)
    assert (left.y_at(0), right.y_at(0)) == approx((0, 40), abs=0.1)
    bar = Blot(black(image))
    assert (bar.width, bar.height, level(image, 0, 0)) == (200, 700, 128)


def test_two_choice_zollner(draw):
    image = draw("2afc/zollner", context=15, difference=1.5)
    top, bottom = blots(red(image), "down")
    assert (top.angle, top.y, bottom.angle, top.width) == approx((1.5, 132, -1.5, 800), abs=0.01)
    assert abs(image - image[::-1]).max() < 0.005
    hatches = blots(black(image) * (np.arange(800) < 240)[:, None], "right")
    assert [hatch.angle for hatch in hatches] == approx([76.5] * 8, abs=0.1)


def test_rod_frame(draw):
    image = draw("2afc/rod-frame", context=12, difference=3)
    rod = Blot(red(image))
    assert (rod.angle, rod.length) == approx((-87, 320), abs=0.02)
    assert Blot(black(image)).area == approx(400**2 - (400 - 40 / 3) ** 2, rel=1e-3)
    top_edge = Blot(
        black(image)[:, :] * (np.arange(800) < 300)[:, None] * (abs(np.arange(800) - 400) < 100)
    )
    assert top_edge.angle == approx(12, abs=0.05)


def test_ebbinghaus(draw):
    image = draw("2afc/ebbinghaus", context=2, difference=0.44)
    left, right = blots(red(image), "right")
    assert (left.diameter, left.x, right.diameter) == approx((120, -180, 100), abs=0.01)
    # Five inducers of twice the area on the left, and seven of half of it on the right.
    inducers = black(image) / (np.pi * 50**2)
    assert (inducers[:, :430].sum(), inducers[:, 430:].sum()) == approx((5 * 2, 7 / 2), abs=0.01)


def test_delboeuf(draw):
    image = draw("2afc/delboeuf", context=-1.25, difference=0.21)
    assert [disc.diameter for disc in blots(red(image), "right")] == approx([110, 100], abs=0.01)
    left, right = blots(black(image), "right")
    assert (left.width, right.width) == approx((130, 180), abs=2)
    assert right.area == approx(np.pi * (180 - 10 / 3) * 10 / 3, rel=1e-3)


def test_vertical_horizontal(draw):
    ink = red(draw("2afc/vertical-horizontal", context=40, difference=0.1))
    left, right = blots(ink, "right")
    assert (left.length, left.angle, right.length, right.angle) == approx(
        (220, 0, 200, 40), abs=0.02
    )
    assert (left.y, right.y) == approx((-100 * np.sin(np.radians(40)), 0), abs=0.02)


def test_contrast(draw):
    image = draw("2afc/contrast", context=30, difference=10)
    assert [level(image, 0, y) for y in (350, 200, -200, -350)] == [166, 140, 115, 89]
    equal = draw("2afc/contrast", context=10, difference=10)
    assert [level(equal, 0, y) for y in (350, 200, -200, -350)] == [143, 140, 115, 112]


def test_white(draw):
    image = draw("2afc/white", context=30, difference=10)
    assert [level(image, x, 0) for x in (-350, -200, 0, 200)] == [166, 140, 166, 166]
    assert [level(image, x, 89) for x in (-350, -200, 0, 200)] == [89, 89, 89, 115]


def test_necker_cube(draw):
    faces = {
        view: ndimage.label(draw("necker-cube", view=view)[..., 0] > 0.5)[1] - 1
        for view in ("ambiguous", "from-above", "from-below")
    }
    assert faces == {"ambiguous": 7, "from-above": 3, "from-below": 3}
    assert level(draw("necker-cube", view="from-above"), -150, -150) == 210
    assert level(draw("necker-cube", view="from-below"), 150, 150) == 210
