import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from nn.networks import random_model
from PIL import Image
from safetensors.torch import save_file

RESNET = ["--model", "resnet18"]
# A small process starts the program, since a child of this one would inherit its peak.
PRINT_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def draw_square(path, left=30, size=224):
    pixels = np.full((size, size, 3), 255, np.uint8)
    pixels[40:100, left : left + 60] = (200, 30, 30)
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


@pytest.fixture
def image_file(tmp_path):
    return draw_square(tmp_path / "in/square.png")


def test_an_overlay_is_brightest_where_the_map_is(trompe, tmp_path, image_file):
    Image.new("RGB", (224, 224), (90, 90, 90)).save(image_file)
    trompe("cam", image_file, *RESNET, "--out", tmp_path / "map.npy")
    trompe("cam", image_file, *RESNET, "--out", tmp_path / "map.png")
    values = np.load(tmp_path / "map.npy")
    green = np.asarray(Image.open(tmp_path / "map.png"))[..., 1]
    assert values.min() == 0 and values.max() == pytest.approx(1, abs=1e-5)
    assert np.corrcoef(values.ravel(), green.ravel())[0, 1] > 0.99
    sidecar = json.loads((tmp_path / "map.json").read_text())
    assert (sidecar["method"], sidecar["module"]) == ("gradcam", "layer4")

    trompe(
        "cam", image_file, *RESNET, "--method", "guided", "--size", 500, "--out", tmp_path / "a.png"
    )
    assert Image.open(tmp_path / "a.png").size == (500, 500)


def test_classes_go_by_their_names(trompe, tmp_path, image_file):
    arguments = ["cam", image_file, *RESNET, "--out", tmp_path / "map.png", "--class"]
    for given in [340, "Zebra"]:
        (row,) = trompe.json(*arguments, given)["maps"]
        assert (row["class"], row["class_name"]) == (340, "zebra")
    assert "Did you mean 'zebra'" in trompe(*arguments, "zebraa", status=2).stderr
    assert "638 and 639" in trompe(*arguments, "maillot", status=2).stderr


def test_without_names_the_number_is_shown(trompe, tmp_path, image_file):
    random_model("resnet18", tmp_path / "own.safetensors")
    model = f"resnet18:{tmp_path}/own.safetensors"
    arguments = ["cam", image_file, "--model", model, "--out", tmp_path / "map.png", "--class"]
    offline = {"HF_HUB_CACHE": os.fspath(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    (row,) = trompe.json(*arguments, 7, env=offline)["maps"]
    assert (row["class"], row["class_name"]) == (7, None)
    assert "no names" in trompe(*arguments, "zebra", env=offline, status=2).stderr


def test_a_map_without_evidence_is_reported_as_empty(trompe, tmp_path, image_file):
    weights = tmp_path / "against.safetensors"
    state = random_model("resnet18", weights, num_classes=2).state_dict()
    state["fc.weight"] = -state["fc.weight"].abs()
    save_file(state, weights)
    for method in ["gradcam", "guided-gradcam++"]:
        options = ["--model", f"resnet18:{weights}", "--method", method, "--quiet"]
        result = trompe("cam", image_file, *options, "--out", tmp_path / "map.npy")
        assert "empty" in result.stdout and "no position holds positive evidence" in result.stderr
        assert not np.load(tmp_path / "map.npy").any()


def test_a_directory_gives_each_images_own_map(trompe, tmp_path):
    names = ["2.jpg", "2.png", "10 é.png"]
    for index, name in enumerate(names):
        draw_square(tmp_path / "in" / name, left=50 * index, size=200 + 24 * index)
    trompe("cam", tmp_path / "in", *RESNET, "--out", tmp_path / "all.npy")
    trompe("cam", tmp_path / "in", *RESNET, "--out", tmp_path / "out")
    with open(tmp_path / "out/maps.csv") as file:
        rows = list(csv.DictReader(file))
    assert len({row["file"] for row in rows}) == len(names)
    for name, row, stacked in zip(names, rows, np.load(tmp_path / "all.npy"), strict=True):
        for out in ["one.npy", "one.png"]:
            trompe("cam", tmp_path / "in" / name, *RESNET, "--threads", 1, "--out", tmp_path / out)
        np.testing.assert_array_equal(stacked, np.load(tmp_path / "one.npy"))
        np.testing.assert_array_equal(Image.open(row["file"]), Image.open(tmp_path / "one.png"))


def test_the_integrated_view_sums_to_the_squared_distance(trompe, tmp_path, image_file):
    partner = draw_square(tmp_path / "partner.png", left=33)
    options = [*RESNET, "--layer", "L2"]
    trompe("features", image_file, partner, *options, "--out", tmp_path / "features.npy")
    first, second = np.load(tmp_path / "features.npy").astype(float)
    view = ["cam", image_file, "--partner", partner, *options, "--out"]
    (row,) = trompe.json(*view, tmp_path / "view.npy")["maps"]
    distance, cam, product = np.load(tmp_path / "view.npy")
    assert distance.sum(dtype=float) == pytest.approx(((first - second) ** 2).sum(), rel=1e-6)
    assert row["distance"] == pytest.approx(np.linalg.norm(first - second), rel=1e-6)
    assert distance[70, 31] > 0 and not distance[160:].any()
    np.testing.assert_array_equal(product, distance * cam)
    trompe(*view, tmp_path / "view.png")
    assert Image.open(tmp_path / "view.png").size == (3 * 224, 224)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([*RESNET, "--method", "gradcan"], "Did you mean 'gradcam'"),
        ([*RESNET, "--class", 1000], "0 to 999"),
        ([*RESNET, "--layer", "logits"], "single position"),
        ([*RESNET, "--size", 100_000], "size must be in [0, 4096]"),
        ([*RESNET, "--partner", "in/square.png", "--method", "guided"], "not guided"),
        (["in/square.png", *RESNET], "Give a directory"),
        (["--model", "pixels"], "no classes"),
    ],
)
def test_bad_requests_are_named_and_write_nothing(trompe, tmp_path, image_file, options, message):
    result = trompe("cam", image_file, *options, "--out", "map.png", cwd=tmp_path, status=2)
    assert message in result.stderr
    assert not (tmp_path / "map.png").exists()


def test_other_files_are_kept(trompe, tmp_path, image_file):
    drawn = tmp_path / "drawn/figure.png"
    trompe("draw", "zollner", "--out", drawn)
    before = drawn.read_bytes(), image_file.read_bytes()
    assert "is an input" in trompe("cam", drawn, *RESNET, "--out", drawn.parent, status=2).stderr
    assert "--force" in trompe("cam", drawn, *RESNET, "--out", image_file, status=2).stderr
    assert (drawn.read_bytes(), image_file.read_bytes()) == before


def test_memory_does_not_grow_with_the_number_of_images(trompe, tmp_path, image_file):
    def peak_kilobytes(count):
        options = [*RESNET, "--threads", "2", "--out", tmp_path / "maps.npy"]
        command = [trompe.path, "cam", *[image_file] * count, *options]
        return int(subprocess.check_output([sys.executable, "-c", PRINT_PEAK_MEMORY, *command]))

    # Keeping the 300 further maps would take 60 MB, and their images 180 MB.
    assert peak_kilobytes(400) - peak_kilobytes(100) < 30_000
