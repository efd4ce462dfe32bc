"""Grad-CAM, Grad-CAM++ and both guided forms of one image, against pytorch-grad-cam."""

import copy
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from pytorch_grad_cam import GradCAM, GradCAMPlusPlus, GuidedBackpropReLUModel
from timing import PROGRAM, best_seconds, print_table, timing_program

SIDE = 224
MODELS = {
    "resnet50": ("resnet50.a1_in1k", "layer4", "layer4.2.bn3.bias"),
    "vgg16": ("vgg16.tv_in1k", "features.29", "features.28.bias"),
}


def write_images(directory: Path) -> dict[str, Path]:
    figure, noise = directory / "figure.png", directory / "noise.png"
    subprocess.run([PROGRAM, "draw", "zollner", "--out", figure], check=True, capture_output=True)
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3), "uint8")).save(noise)
    return {"Zöllner figure": figure, "noise": noise}


def compute_peer_maps(
    model: torch.nn.Module, guided_model: torch.nn.Module, layer: str, inputs: torch.Tensor
) -> list[np.ndarray]:
    """As the library's own example does it, with one guided pass for both products.

    That pass leaves a model with one ReLU module in the place of all, so it gets a copy.
    """
    cams = []
    for method in (GradCAM, GradCAMPlusPlus):
        with method(model, [model.get_submodule(layer)]) as cam:
            cams.append(cam(inputs, targets=None)[0])
    guided = GuidedBackpropReLUModel(guided_model, "cpu")(inputs.clone())
    return cams + [guided * cam[..., np.newaxis] for cam in cams]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        images = write_images(Path(directory))
        for name, (weights, layer, last_weight) in MODELS.items():
            model = timm.create_model(weights, pretrained=True).eval()
            # The peer does the same arithmetic whatever the image.
            inputs = torch.randn(1, 3, SIDE, SIDE)
            guided_model = copy.deepcopy(model)
            make_maps = partial(compute_peer_maps, model, guided_model, layer, inputs)
            peer = best_seconds(make_maps)
            # An expert would spare it the weights' gradients: it needs one, to reach the layer.
            model.requires_grad_(False).get_parameter(last_weight).requires_grad_()
            guided_model.requires_grad_(False)
            frozen = best_seconds(make_maps)
            for label, image in images.items():
                own = float(subprocess.check_output([timing_program("maps"), name, image]))
                work = f"Four maps, {name}, {label}"
                rows.append([work, own, peer, peer / own, frozen, frozen / own])
    peers = ["pytorch-grad-cam (s)", "Ratio", "The same, weights frozen (s)", "Ratio"]
    print_table(["Work", "trompe (s)", *peers], rows)


if __name__ == "__main__":
    main()
