import cv2
import numpy as np
import pytest
from PIL import Image
from replication.study_directory import StudyDirectory

STUDY = """
models = "resnet18"
layers = ["L3", "L6"]
illusions = ["poggendorff", "hermann-grid"]
bistable = false
conditions.poggendorff = { angle = [45, 60], bar_width = 240 }
conditions.hermann-grid = { bars = "grey", radius = 10, shade = [255, 0] }
"""


def test_a_study_judges_finding_five_or_says_that_it_cannot(trompe, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    result = trompe("study", tmp_path / "study.toml", "--out", tmp_path / "out")
    directory = StudyDirectory(tmp_path / "out")
    assert "too coarse to tell target from inducer for: Hermann grid (7 × 7)" in result.stdout
    for observer in ["resnet18", "resnet18:untrained"]:
        assert len(directory.table("map-shares", observer=observer, method="gradcam")) == 4
    (finding,) = directory.table("findings-by-network", id="5b")
    assert "of 2 maps favour the bar" in finding["evidence"]
    assert finding["controls"].startswith("Untrained")


def test_fractions_of_ones_own_images_are_those_of_the_resized_evidence(trompe, tmp_path):
    target, inducer = np.zeros((2, 224, 224), bool)
    target[30:90, 40:100] = inducer[150:200, 20:200] = True
    pixels = np.full((224, 224, 3), 255, np.uint8)
    pixels[target], pixels[inducer] = (200, 30, 30), 0
    image_directory = tmp_path / "own"
    image_directory.mkdir()
    for name, values in [("a", pixels), ("b", 255 - pixels), ("t", target), ("i", inducer)]:
        Image.fromarray(values).save(image_directory / f"{name}.png")
    (image_directory / "conditions.csv").write_text(
        "picture,target_mask,inducer_mask\na.png,t.png,i.png\nb.png,,\n"
    )
    trompe(
        "study", "--pictures", image_directory, "--models", "resnet18", "--out", tmp_path / "out"
    )
    trompe("cam", image_directory / "a.png", "--model", "resnet18", "--out", tmp_path / "map.npy")

    evidence = np.load(tmp_path / "out/matrices/own/resnet18/maps.npy")[0, 0]
    resized = cv2.resize(evidence, (224, 224)).astype(float)
    normalised = (resized - resized.min()) / np.ptp(resized)
    np.testing.assert_allclose(np.load(tmp_path / "map.npy"), normalised, atol=1e-4)
    directory = StudyDirectory(tmp_path / "out")
    masked, bare = directory.table("map-shares", observer="resnet18", method="gradcam")
    for role, mask in [
        ("target", target),
        ("inducer", inducer),
        ("background", ~target & ~inducer),
    ]:
        fraction = resized[mask].sum() / resized.sum()
        assert float(masked[f"{role}_share"]) == pytest.approx(fraction, abs=1e-5)
        assert float(masked[f"{role}_area"]) == pytest.approx(mask.mean(), abs=1e-6)
        assert bare[f"{role}_share"] == ""
