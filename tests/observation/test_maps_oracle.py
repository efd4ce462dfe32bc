import json

import numpy as np
import pytest
import torch
from nn.networks import CENTRED, LAYERS, TIMM_NAMES, create_model, normalise, randomise
from observation.map_oracle import METHODS, MapOracle
from PIL import Image
from safetensors.torch import save_file

# Each family, at an input small enough that few units lie within rounding error of a kink.
SIZES = {
    "alexnet": 224,
    "vgg11_bn": 64,
    "resnet50": 64,
    "resnext50": 64,
    "resnetv2_50": 64,
    "inception_v3": 107,
    "inception_v4": 107,
    "densenet121": 64,
}
# Differences are relative to the map's peak. A gradient jumps at a ReLU's kink and where pooled
# values tie. Rounding puts about one unit in a million on the other side, which moves the pixels in
# its receptive field (8% of the map in the worst case here). A wrong rule moves most of the map.
TOLERANCE = 1e-3
MAX_DIFFERING_FRACTION = 0.2
MAX_DIFFERENCE = 0.2


def write_noise(directory, size):
    """Under a ramp, so that a map has a shape."""
    noise = np.random.default_rng(0).integers(0, 128, (1, size, size, 3))
    pixels = (noise + np.linspace(0, 127, size)[:, np.newaxis]).astype(np.uint8)
    Image.fromarray(pixels[0]).save(directory / "image.png")
    return pixels


def compute_differences(trompe, directory, model, oracle, method, module, *options):
    """Each pixel's difference from the oracle's map, relative to its peak."""
    out = directory / "map.npy"
    choices = ["--model", model, "--method", method, "--layer", module, *options]
    (row,) = trompe.json("cam", directory / "image.png", *choices, "--out", out)["maps"]
    expected = oracle.map(method, module)
    actual = np.load(out)
    assert (row["class"], actual.shape) == (oracle.class_index, expected.shape)
    assert row["state"] == ("varied" if expected.any() else "empty")
    return np.abs(actual - expected) / (np.abs(expected).max() or 1)


def assert_maps_agree(trompe, directory, model, oracle, cases, *options):
    for case in cases:
        differences = compute_differences(trompe, directory, model, oracle, *case, *options)
        assert np.mean(differences > TOLERANCE) < MAX_DIFFERING_FRACTION, case
        assert differences.max() < MAX_DIFFERENCE, case


def make_small_model(name, directory, monkeypatch):
    """The PyTorch model, and trompe's name for it: a hub id whose configuration sets the size."""
    with torch.device("meta"):
        model = create_model(name)
        if name.startswith("vgg"):
            model.pre_logits.fc1 = torch.nn.Conv2d(512, 4096, 2)
            model.pre_logits.input_kernel_size = 2
    randomise(model.to_empty(device="cpu"))
    repository = directory / "models--lab--small"
    snapshot = repository / "snapshots" / ("0" * 40)
    snapshot.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(snapshot.name)
    training = {"input_size": [3, SIZES[name], SIZES[name]], "mean": CENTRED[0], "std": CENTRED[1]}
    configuration = {"architecture": TIMM_NAMES.get(name, name), "pretrained_cfg": training}
    (snapshot / "config.json").write_text(json.dumps(configuration))
    save_file(model.state_dict(), snapshot / "model.safetensors")
    monkeypatch.setenv("HF_HUB_CACHE", str(directory))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return model.double(), "lab/small"


@pytest.mark.parametrize("name", SIZES)
def test_random_weights_agree_with_pytorch_grad_cam(trompe, tmp_path, monkeypatch, name):
    model, hub_id = make_small_model(name, tmp_path, monkeypatch)
    layers = LAYERS[name]
    cases = [("guided-gradcam++", layers[5]), ("gradcam", layers[3]), ("hirescam", layers[0])]
    pixels = write_noise(tmp_path, SIZES[name])
    oracle = MapOracle(model, normalise("resnetv2_50", pixels).double())
    assert oracle.guided.any()
    assert_maps_agree(trompe, tmp_path, hub_id, oracle, cases)
    next(tmp_path.rglob("model.safetensors")).unlink()


@pytest.fixture(scope="module")
def trained():
    return create_model("resnet18.a1_in1k", pretrained=True).double()


def assert_trained_maps_agree(trompe, directory, model, cases, class_index=None):
    options = [] if class_index is None else ["--class", class_index]
    inputs = normalise("resnet18", write_noise(directory, 224)).double()
    oracle = MapOracle(model, inputs, class_index)
    assert_maps_agree(trompe, directory, "resnet18", oracle, cases, *options)


@pytest.mark.parametrize("module", ["layer4", "layer2"])
def test_every_method_agrees_on_trained_weights(trompe, tmp_path, trained, module):
    assert_trained_maps_agree(trompe, tmp_path, trained, [(method, module) for method in METHODS])


def test_the_bound_rejects_another_methods_map(trompe, tmp_path, trained):
    inputs = normalise("resnet18", write_noise(tmp_path, 224)).double()
    hirescam = MapOracle(trained, inputs)
    expected = hirescam.map("hirescam", "layer2")
    hirescam.map = lambda *_: expected
    differences = compute_differences(trompe, tmp_path, "resnet18", hirescam, "gradcam", "layer2")
    assert np.mean(differences > TOLERANCE) > 2 * MAX_DIFFERING_FRACTION


def test_a_given_class_and_layers_before_an_in_place_relu(trompe, tmp_path, trained):
    cases = [("gradcam", "layer3.0.bn1"), ("layercam", "bn1"), ("guided", "layer4")]
    assert_trained_maps_agree(trompe, tmp_path, trained, cases, class_index=340)


def test_a_flat_figure_agrees_although_its_pooled_values_tie(trompe, tmp_path, trained):
    pixels = np.full((1, 224, 224, 3), 255, np.uint8)
    pixels[:, 80:140, 30:200] = 0
    pixels[:, 20:200, 100:103] = (200, 30, 30)
    Image.fromarray(pixels[0]).save(tmp_path / "image.png")
    oracle = MapOracle(trained, normalise("resnet18", pixels).double())
    for method in ["gradcam", "gradcam++", "guided"]:
        differences = compute_differences(trompe, tmp_path, "resnet18", oracle, method, "layer4")
        assert differences.max() < TOLERANCE
