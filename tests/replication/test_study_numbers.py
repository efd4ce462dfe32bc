"""The study's numbers against timm, NumPy and SciPy."""

import json

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from replication.study_directory import StudyDirectory
from scipy import stats
from scipy.spatial.distance import cdist

SMALL_STUDY = """
models = "resnet18"
bistable = false
responses = "responses.csv"
[conditions.colour-assimilation]
hue = [0, 90, 210]
[conditions.hermann-grid]
bars = ["blue", "grey"]
radius = [7, 10]
[conditions.muller-lyer]
length = [200, 220, 240, 260, 280]
[conditions.poggendorff]
angle = [30, 60]
bar_width = [120, 200]
[conditions.zollner]
angle = [30, 60]
spacing = [15, 35]
crossing = 0.5
"""
# Three simulated participants, in all of Müller-Lyer's conditions but the last.
PLANTED_SETTINGS = np.random.default_rng(0).uniform(5, 25, (3, 9))
LAST = {"observer": "resnet18", "layer": "L6", "metric": "euclidean"}


@pytest.fixture(scope="module")
def study(trompe, tmp_path_factory):
    directory = tmp_path_factory.mktemp("study")
    (directory / "study.toml").write_text(SMALL_STUDY)
    rows = ["participant,illusion,fins,length,bias"]
    for (participant, index), bias in np.ndenumerate(PLANTED_SETTINGS):
        fins = "arrows" if index < 5 else "tails"
        rows.append(f"p{participant},muller-lyer,{fins},{200 + 20 * (index % 5)},{bias}")
    (directory / "responses.csv").write_text("\n".join(rows))
    trompe("study", directory / "study.toml", "--out", directory / "out")
    return StudyDirectory(directory / "out")


@pytest.fixture(scope="module")
def timm_features():
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    modules = dict(model.named_modules())
    tapped = []
    for name in ["act1", "layer1", "layer2", "layer3.0", "layer3", "layer4"]:
        modules[name].register_forward_hook(lambda _, __, out: tapped.append(out.clone()))

    def features(paths):
        images = np.stack([np.asarray(Image.open(path).convert("RGB")) for path in paths]) / 255
        images = (images - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        tapped.clear()
        with torch.no_grad():
            model(torch.tensor(images, dtype=torch.float32).permute(0, 3, 1, 2))
        return [layer.flatten(1).double().numpy() for layer in tapped]

    return features


def test_own_images_give_timms_distances(trompe, timm_features, tmp_path):
    random = np.random.default_rng(0)
    for name in "abcxyz":
        blocks = random.integers(0, 256, (7, 7, 3), dtype=np.uint8)
        Image.fromarray(blocks.repeat(32, 0).repeat(32, 1)).save(tmp_path / f"{name}.png")
    (tmp_path / "Conditions.CSV").write_text(
        "My stimuli\n\nFile;Size;Partner\na.png;1,5;x.png\nb.png;2,5;y.png\nc.png;3,5;z.png\n"
    )
    trompe("study", "--pictures", tmp_path, "--models", "resnet18", "--out", tmp_path / "out")
    study = StudyDirectory(tmp_path / "out")
    features = timm_features([tmp_path / f"{name}.png" for name in "abcxyz"])
    for metric in ["euclidean", "cosine", "correlation"]:
        actual, _, rows, columns = study.matrix(tmp_path.name, "resnet18", "partner", metric)
        expected = [cdist(layer[:3], layer[3:], metric) for layer in features]
        np.testing.assert_allclose(actual, expected, rtol=1e-4)
    assert (rows, columns) == (["a.png", "b.png", "c.png"], ["x.png", "y.png", "z.png"])
    sizes = [row["Size"] for row in study.table(f"conditions/{tmp_path.name}")]
    assert sizes == ["1.5", "2.5", "3.5"]
    observers = {row["observer"] for row in study.table("diagonals")}
    assert observers == {"resnet18", "resnet18:untrained", "pixels"}


@pytest.mark.parametrize(
    "illusion, matrix",
    [("muller-lyer", "perceived"), ("poggendorff", "reversed"), ("colour-assimilation", "stimuli")],
)
def test_matrices_are_of_the_images_beside_them(study, timm_features, illusion, matrix):
    rows, columns = (
        timm_features(
            study.path / entry["picture"]
            for entry in study.table("matrix-axes", set=illusion, matrix=matrix, axis=axis)
        )
        for axis in ["row", "column"]
    )
    expected = [cdist(*pair) for pair in zip(rows, columns, strict=True)]
    # The saved images are rounded to 8 bits, and the networks' inputs are not.
    actual = study.matrix(illusion, "resnet18", matrix)[0]
    np.testing.assert_allclose(actual, expected, rtol=0.03, atol=1e-3)


def test_diagonals_leave_out_stimuli_that_are_their_own_partners(study):
    cross = study.matrix("zollner", "resnet18", "perceived")[0][-1]
    square = study.matrix("zollner", "resnet18", "stimuli")[0][-1]
    assert list(np.diag(cross) == 0) == [False, False, True, True]
    relative = np.diag(cross)[:2] / square[np.triu_indices(4, 1)].mean()
    (row,) = study.table("diagonals", set="zollner", matrix="perceived", **LAST)
    expected = [relative.mean(), *stats.ttest_1samp(relative, 0).confidence_interval()]
    actual = [float(row[key]) for key in ["relative", "relative_lo", "relative_hi"]]
    np.testing.assert_allclose(actual, expected, rtol=1e-6)
    minima = int(np.sum(cross.argmin(1)[:2] == [0, 1]))
    interval = stats.binomtest(minima, 2).proportion_ci(method="wilson")
    actual = [float(row[key]) for key in ["minima", "minima_lo", "minima_hi"]]
    np.testing.assert_allclose(actual, [minima / 2, *interval], atol=1e-9)


def test_muller_lyer_offsets(study):
    values, layers, rows, columns = study.matrix("muller-lyer", "resnet18", "true")
    assert (rows[0], columns[0]) == ("fins=tails length=200", "fins=arrows length=200")
    for layer, matrix in zip(layers, values, strict=True):
        (row,) = study.table("diagonals", matrix="true", **{**LAST, "layer": layer})
        assert float(row["offset_px"]) == pytest.approx(20 * (matrix.argmin(1).mean() - 2))


def test_colour_orders(study):
    square = study.matrix("colour-assimilation", "resnet18", "stimuli")[0][-1]
    to_originals = [square[first : first + 3, first + 3] for first in range(0, 12, 4)]
    expected = ["".join(map(str, np.argsort(distances) + 1)) for distances in to_originals]
    assert [row["order"] for row in study.table("colour-orders", **LAST)] == expected
    # Red is nearest to grey and furthest from white, and each depth shows the other two stripes.
    assert study.table("colour-orders", observer="pixels", metric="euclidean")[0]["order"] == "312"


def test_grid_curves_use_a_reference_from_outside_the_set(study):
    values, _, _, columns = study.matrix("hermann-grid", "resnet18", "reference")
    assert len(columns) == 2
    curves = np.stack([values[-1, :10, 0], values[-1, 10:, 1]]).reshape(2, 2, 5)
    turns = (curves <= 0.95 * np.maximum.accumulate(curves, 2)).any(2).sum(1)
    assert [int(row["count"]) for row in study.table("grid-turns", **LAST)] == list(turns)
    square = study.matrix("hermann-grid", "resnet18", "stimuli")[0][-1]
    own = np.array([square[first : first + 5, first] for first in range(0, 20, 5)])
    own_turns = (own[:, 1:] <= 0.95 * np.maximum.accumulate(own, 1)[:, 1:]).any(1)
    counts = [int(row["own_count"]) for row in study.table("grid-turns", **LAST)]
    assert counts == list(own_turns.reshape(2, 2).sum(1))
    between = 5 * ((curves.mean(2) - curves.mean((1, 2))[:, None]) ** 2).sum()
    (row,) = study.table("grid-size-effect", **LAST)
    assert float(row["variance_share"]) == pytest.approx(between / (10 * curves.var((1, 2)).sum()))


def partial_spearman(first, second, control):
    upper = np.triu_indices(len(first), 1)
    ranks = [stats.rankdata(matrix[upper]) for matrix in (first, second, control)]
    precision = np.linalg.inv(np.corrcoef(ranks))
    return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])


def test_matrices_are_compared_with_pixels_partialled_out(study):
    trained, untrained, (pixels,) = (
        study.matrix("muller-lyer", observer, "stimuli")[0]
        for observer in ["resnet18", "resnet18-untrained", "pixels"]
    )
    pair = study.table("similarity-networks", set="muller-lyer", second="resnet18:untrained")[0]
    expected = partial_spearman(trained[-1], untrained[-1], pixels)
    assert float(pair["partial"]) == pytest.approx(expected)
    assert float(pair["partial_lo"]) < expected < float(pair["partial_hi"])
    layers = study.table("similarity-layers", set="muller-lyer", first="L2", second="L5")[0]
    expected = partial_spearman(trained[1], trained[4], pixels)
    assert float(layers["partial"]) == pytest.approx(expected)

    row = study.table("similarity-people", set="muller-lyer", observer="resnet18")[-1]
    answered = np.ix_(range(9), range(9))
    participants = [abs(settings[:, None] - settings) for settings in PLANTED_SETTINGS]
    each = [partial_spearman(trained[-1][answered], one, pixels[answered]) for one in participants]
    assert float(row["partial"]) == pytest.approx(np.mean(each))


def test_responses_replace_stand_ins_condition_by_condition(study):
    rows = study.table("stimuli", set="muller-lyer")
    assert [row["setting_source"] for row in rows] == 9 * ["people"] + ["stand-in"]
    expected = [*PLANTED_SETTINGS.mean(0), 0.066 * 280]
    np.testing.assert_allclose([float(row["setting"]) for row in rows], expected)

    def shaft_ink(path):
        return (255 - np.asarray(Image.open(study.path / path).convert("L"), float)).sum()

    # A shaft 4 px wide gains this much ink a pixel, on a canvas of 768 px reduced to 224.
    gained = (shaft_ink(rows[0]["partner"]) - shaft_ink(rows[0]["reversed"])) / 255
    assert gained / (4 * (224 / 768) ** 2) == pytest.approx(2 * expected[0], abs=1)


AUTHORS_FEATURES = {
    "densenet121": lambda model, images: torch.nn.functional.batch_norm(
        model.features[:-1](images),
        *(
            getattr(model.features.norm5, key)
            for key in ["running_mean", "running_var", "weight", "bias"]
        ),
    ),
    "inception_v3": lambda model, images: model.forward_features(images).mean((2, 3)),
}


@pytest.mark.parametrize("name", AUTHORS_FEATURES)
def test_the_authors_protocol_squashes_images_and_takes_their_features(trompe, tmp_path, name):
    blocks = np.random.default_rng(0).integers(0, 256, (2, 7, 7, 3), dtype=np.uint8)
    for index, image in enumerate(blocks):
        Image.fromarray(image.repeat(32, 0).repeat(64, 1)).save(tmp_path / f"{index}.png")
    options = ["--protocol", "authors", "--models", name, "--layers", "last"]
    trompe("study", "--pictures", tmp_path, *options, "--out", tmp_path / "out")
    distances, layers, _, _ = StudyDirectory(tmp_path / "out").matrix(
        tmp_path.name, name, "stimuli"
    )

    model = timm.create_model(f"{name}.tv_in1k", pretrained=True).eval()
    images = (blocks.repeat(32, 1).repeat(32, 2) / 255 - [0.485, 0.456, 0.406]) / [
        0.229,
        0.224,
        0.225,
    ]
    with torch.no_grad():
        first, second = AUTHORS_FEATURES[name](
            model, torch.tensor(images).float().permute(0, 3, 1, 2)
        )
    assert layers == ["authors"]
    assert distances[0, 0, 1] == pytest.approx(float((first - second).norm()), rel=1e-3)


def test_findings_and_provenance(study):
    verdicts = {row["id"]: row["this_run"] for row in study.table("findings")}
    assert verdicts["3"] == verdicts["6b"] == "not tested"
    assert verdicts["4b"] == "also holds for the controls"
    assert {row["verdict"] for row in study.table("findings")} == {"inconclusive"}
    provenance = json.loads((study.path / "results.json").read_text())["provenance"]
    assert any(len(fact) >= 64 for key, fact in provenance["resnet18"].items() if key != "layers")
    assert "fin_length=50" in provenance["stimuli"]["muller-lyer"]
