import csv
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).resolve().parents[2] / "docs"


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(float)


@pytest.mark.parametrize("figure", ["2afc/delboeuf", "poggendorff", "zollner"])
def test_a_pdf_shows_the_same_image(trompe, tmp_path, figure):
    trompe("draw", figure, "--size", 200, "--out", tmp_path / "actual.png")
    source, printed = tmp_path / "figure.pdf", tmp_path / "printed.png"
    trompe("draw", figure, "--out", source)
    options = ["-png", "-singlefile", "-scale-to", "1600"]
    subprocess.run(["pdftocairo", *options, source, printed.with_suffix("")], check=True)
    reduced = pixels(printed).reshape(200, 8, 200, 8, 3).mean(axis=(1, 3))
    assert abs(reduced - pixels(tmp_path / "actual.png")).max() < 6


def test_a_set_comes_with_partners_masks_and_conditions(trompe, tmp_path):
    result = trompe("draw", "--set", "Müller_Lyer", "--masks", "--size", 64, "--out", tmp_path)
    assert "stand-in" in result.stderr
    rows = list(csv.DictReader((tmp_path / "conditions.csv").open()))
    assert [row["file"] for row in rows] == sorted(path.name for path in tmp_path.glob("*.png"))
    assert len(rows) == 20
    assert float(rows[0]["stand_in_setting"]) == pytest.approx(13.2)
    ink = {name: 255 - pixels(tmp_path / rows[0][name]) for name in ("file", "partner")}
    assert ink["partner"].sum() > ink["file"].sum()
    masks = sum(pixels(tmp_path / rows[0][name]) for name in ("target_mask", "inducer_mask"))
    assert abs(masks - ink["file"]).max() <= 1


def test_a_set_takes_other_factors(trompe, tmp_path):
    words = ["--set", "poggendorff", "angle=20,40", "bar_width=150", "--format", "svg"]
    stimuli = trompe.json("draw", *words, "--out", tmp_path)["stimuli"]
    assert [(row["angle"], row["bar_width"]) for row in stimuli] == [(20, 150), (40, 150)]
    assert "<svg" in (tmp_path / stimuli[0]["file"]).read_text()


@pytest.mark.parametrize(
    ("words", "file", "message"),
    [
        (["zolner"], "a.png", "Did you mean 'zollner'"),
        (["zollner", "angel=30"], "a.png", "Did you mean 'angle'"),
        (["zollner", "length=900"], "a.png", "off its 768 px canvas"),
        (["zollner"], "a.gif", "png, svg, pdf"),
        (["zollner"], "a", "no extension"),
        (["zollner", "--size", "99999"], "a.png", "must be in [1, 8192]"),
        ([], "a.png", "Name a figure"),
    ],
)
def test_bad_input_writes_nothing(trompe, tmp_path, words, file, message):
    assert message in trompe("draw", *words, "--out", tmp_path / file, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_users_file_is_replaced_only_by_force(trompe, tmp_path):
    path = tmp_path / "mine.png"
    path.write_text("mine")
    trompe("draw", "zollner", "--out", path, status=2)
    assert path.read_text() == "mine"
    trompe("draw", "zollner", "--out", path, "--force")
    trompe("draw", "necker-cube", "--out", path)


def test_figures_are_listed_with_their_parameters(trompe):
    assert len(trompe.json("figures")["figures"]) == len(list(DOCS.glob("images/figures/*")))
    names = [row["name"] for row in trompe.json("figures", "2AFC/Rod_Frame")["parameters"]]
    assert names == ["context", "difference"]


def test_the_gallery_is_current(trompe, tmp_path):
    hint = "Run: trompe figures --gallery docs --force"
    trompe("figures", "--gallery", tmp_path)
    assert (tmp_path / "illusions.md").read_text() == (DOCS / "illusions.md").read_text(), hint
    for image in tmp_path.glob("images/figures/*.png"):
        assert abs(pixels(image) - pixels(DOCS / image.relative_to(tmp_path))).max() <= 1, hint


def test_a_study_makes_room_for_large_settings(trompe, tmp_path):
    responses = tmp_path / "simulated.csv"
    responses.write_text("participant,illusion,angle,bar_width,bias\ns,poggendorff,15,240,150\n")
    words = ["--models", "pixels", "--illusions", "poggendorff", "--no-bistable"]
    trompe("study", *words, "--responses", responses, "--out", tmp_path / "out")
    assert "canvas=1472" in (tmp_path / "out/results.json").read_text()
