"""Weights as PyTorch's users save them. Every form must give the plain file's features."""

import argparse
import copy
import json
import os
import pickle
import zipfile

import numpy as np
import pytest
import timm
import torch
import torchvision
from PIL import Image
from safetensors.torch import save, save_file
from support.limits import capped


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    # In both kinds of half precision, these weights are exact.
    network = torchvision.models.resnet18(num_classes=3).half().bfloat16().float().eval()
    # Beyond the layer that is read, one stored number stands for each large tensor.
    for parameter in [*network.layer3.parameters(), *network.layer4.parameters()]:
        parameter.data = torch.zeros(1).expand(parameter.shape)
    return network


@pytest.fixture(scope="module")
def features(trompe, tmp_path_factory):
    directory = tmp_path_factory.mktemp("weights")
    pixels = np.random.default_rng(0).integers(0, 256, (224, 224, 3), np.uint8)
    Image.fromarray(pixels).save(directory / "a.png")

    def run(path, status=0):
        arguments = ["a.png", "--model", f"resnet18:{path}", "--layer", "L2", "--out", "a.npy"]
        result = capped(trompe, "features", *arguments, cwd=directory, status=status)
        return result.stderr if status else np.load(directory / "a.npy")

    return run


@pytest.fixture(scope="module")
def plain(model, features, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "plain.safetensors"
    save_file(each(model, torch.Tensor.contiguous), path)
    return features(path)


def each(model, change):
    return {name: change(tensor) for name, tensor in model.state_dict().items()}


def early(model, change):
    state = model.state_dict()
    return state | {name: change(state[name]) for name in state if name.startswith("layer1")}


def prefixed(model, prefix):
    return {prefix + name: tensor for name, tensor in model.state_dict().items()}


def within_larger_storage(tensor):
    return torch.cat([torch.ones(5), tensor.flatten(), torch.ones(2)])[5:-2].view(tensor.shape)


def channels_last(tensor):
    return tensor.to(memory_format=torch.channels_last) if tensor.ndim == 4 else tensor


def training_checkpoint(model):
    return {
        "epoch": 2**70,
        "args": argparse.Namespace(rate=0.1, classes={"cat"}),
        "best": np.float64(0.5),
        "random_state": torch.get_rng_state(),
        "optimizer": {"state": {0: {"exp_avg": torch.ones(3)}}},
        "state_dict_ema": early(model, torch.zeros_like),
        "state_dict": prefixed(model, "module."),
    }


FORMS = {
    "state_dict": lambda model: model.state_dict(),
    "parameters": lambda model: model.state_dict(keep_vars=True),
    "whole module": lambda model: model,
    "training checkpoint": training_checkpoint,
    "lightning": lambda model: {
        "state_dict": prefixed(model, "model.") | {"loss.w": torch.ones(1)}
    },
    "compiled": lambda model: {"mine": prefixed(model, "_orig_mod.module.")},
    "any prefix": lambda model: {"state_dict": prefixed(model, "student.backbone.")},
    "averaged": lambda model: prefixed(model, "module.") | {"n_averaged": torch.tensor(4)},
    "wrapped module": lambda model: torch.nn.ModuleDict({"backbone": model}),
    "half": lambda model: early(model, torch.Tensor.half),
    "bfloat16": lambda model: early(model, torch.Tensor.bfloat16),
    "double": lambda model: early(model, torch.Tensor.double),
    "channels last": lambda model: early(model, channels_last),
    "views": lambda model: early(model, within_larger_storage),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("protocol", [2, 5])
def test_checkpoints(model, features, plain, tmp_path, form, protocol):
    torch.save(FORMS[form](model), tmp_path / "a.pth", pickle_protocol=protocol)
    np.testing.assert_array_equal(features(tmp_path / "a.pth"), plain)


def test_a_checkpoint_that_was_zipped_again(model, features, plain, tmp_path):
    torch.save(early(model, within_larger_storage), tmp_path / "a.pth")
    with (
        zipfile.ZipFile(tmp_path / "a.pth") as old,
        zipfile.ZipFile(tmp_path / "b.pth", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    np.testing.assert_array_equal(features(tmp_path / "b.pth"), plain)


@pytest.mark.parametrize("kind", [torch.float16, torch.bfloat16])
def test_safetensors_in_half_precision(model, features, plain, tmp_path, kind):
    save_file(each(model, lambda tensor: tensor.to(kind).contiguous()), tmp_path / "a.safetensors")
    np.testing.assert_array_equal(features(tmp_path / "a.safetensors"), plain)


def test_nothing_in_a_checkpoint_is_run(model, features, plain, tmp_path):
    class MakesDirectory:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model": model.state_dict(), "extra": MakesDirectory()}, tmp_path / "a.pth")
    np.testing.assert_array_equal(features(tmp_path / "a.pth"), plain)
    assert not (tmp_path / "ran").exists()


def test_corrupt_and_ambiguous_checkpoints_are_named(model, features, tmp_path):
    path = tmp_path / "a.pth"
    torch.save({"teacher": model.state_dict(), "student": model.state_dict()}, path)
    assert "several sets of weights, such as 'student' and 'teacher'" in features(path, status=2)
    torch.save(early(model, lambda tensor: tensor.to(torch.float8_e5m2)), path)
    assert "float8_e5m2" in features(path, status=2)
    torch.save(model.state_dict(), path)
    contents = path.read_bytes()
    path.write_bytes(contents[:-1000])
    assert "truncated" in features(path, status=2)
    path.write_bytes(
        contents.replace(model.conv1.weight.detach().numpy().tobytes()[:64], bytes(64))
    )
    assert "checksum" in features(path, status=2)


def test_a_tensor_outside_the_prefix_is_named(model, features, tmp_path):
    torch.save(prefixed(model, "backbone.") | {"normalise.mean": torch.ones(3)}, tmp_path / "a.pth")
    assert "'normalise.mean'" in features(tmp_path / "a.pth", status=2)


STRUCTURAL_CHANGES = {
    "'maxpool' is an unexpected Identity": lambda net: setattr(net, "maxpool", torch.nn.Identity()),
    "'maxpool' is an unexpected MaxPool2d": lambda net: setattr(net.maxpool, "stride", 1),
    "'layer1.2' is an unexpected MaxPool2d": lambda net: net.layer1.append(torch.nn.MaxPool2d(2)),
    "'relu' is an unexpected GELU": lambda net: setattr(net, "relu", torch.nn.GELU()),
    "'conv1' has stride=1, not 2": lambda net: setattr(net.conv1, "stride", (1, 1)),
    "'conv1' has padding_mode=reflect": lambda net: setattr(net.conv1, "padding_mode", "reflect"),
    "'bn1' has eps=0.001": lambda net: setattr(net.bn1, "eps", 1e-3),
    "'layer1' has a forward hook": lambda net: net.layer1.register_forward_hook(print),
}


@pytest.mark.parametrize("expected", STRUCTURAL_CHANGES)
def test_a_module_of_changed_structure_is_rejected(model, features, tmp_path, expected):
    changed = copy.deepcopy(model)
    STRUCTURAL_CHANGES[expected](changed)
    torch.save(changed, tmp_path / "a.pth")
    assert expected in features(tmp_path / "a.pth", status=2)


def test_a_module_of_a_users_class_is_rejected(model, features, tmp_path, monkeypatch):
    subclass = type("CustomResNet", (type(model),), {"__module__": "__main__"})
    monkeypatch.setattr("__main__.CustomResNet", subclass, raising=False)
    changed = copy.copy(model)
    changed.__class__ = subclass
    torch.save(changed, tmp_path / "a.pth")
    assert "__main__.CustomResNet" in features(tmp_path / "a.pth", status=2)


def save_skeleton(create_model, name, path, change=lambda _: None):
    """Saves a whole module in which only the first convolution's tensors have their full size."""
    with torch.device("meta"):
        module = create_model(name)
    first = next(key for key, part in module.named_modules() if isinstance(part, torch.nn.Conv2d))
    state = {
        key: torch.ones(tensor.shape if key.startswith(first + ".") else ()).expand(tensor.shape)
        for key, tensor in module.state_dict().items()
    }
    module.load_state_dict(state, assign=True)
    change(module)
    torch.save(module, path)
    Image.new("RGB", (4, 4)).save(path.with_suffix(".png"))
    return ["features", path.with_suffix(".png"), "--model", f"{name}:{path}", "--layer", first]


TIMM_MODULES = [
    "vgg11_bn", "resnet50", "resnetv2_50", "densenet121", "inception_v3", "inception_v4",
    "convnext_atto", "deit3_small_patch16_224", "vit_base_patch32_clip_quickgelu_224",
    "vit_base_patch16_siglip_224",
]  # fmt: skip


@pytest.mark.parametrize(
    ("create_model", "name"),
    [(timm.create_model, name) for name in TIMM_MODULES]
    + [(torchvision.models.get_model, name) for name in ["alexnet", "vgg11", "densenet121"]],
)
def test_stock_modules_of_each_family_are_accepted(trompe, tmp_path, create_model, name):
    trompe(*save_skeleton(create_model, name, tmp_path / "a.pth"), "--out", tmp_path / "a.npy")


def test_a_pool_deleted_from_a_sequential_is_noticed(trompe, tmp_path):
    arguments = save_skeleton(
        torchvision.models.get_model, "vgg11", tmp_path / "a.pth", lambda net: net.features.pop(20)
    )
    assert "'features.20'" in trompe(*arguments, "--out", tmp_path / "a.npy", status=2).stderr


def safetensors_header(text):
    return len(text).to_bytes(8, "little") + text.encode()


HUGE = {"a": {"dtype": "F32", "shape": [2**40, 2**40], "data_offsets": [0, 0]}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
        (b"<!doctype html><title>Sign in</title>", "neither safetensors nor"),
        (b"", "empty"),
        (pickle.dumps({}), "before version 1.6"),
        (save({"a": torch.ones(9)})[:-4], "truncated"),
        ((2**60).to_bytes(8, "little") + b"{}", "limit"),
        (safetensors_header('{"a":' + "[" * 100_000), "nested deeper"),
        (safetensors_header(json.dumps(HUGE)), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_instead_of_weights_are_named(features, tmp_path, content, cause):
    (tmp_path / "weights").write_bytes(content)
    assert cause in features(tmp_path / "weights", status=2)
