"""The whole study with an empty cache, against timm, pytorch-grad-cam and rsatoolbox.

The peers get the stimuli ready drawn, write no report and skip the bistable models, all of which
trompe's time includes. On the default models they take several minutes.
"""

import argparse
import csv
import resource
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import rsatoolbox
import timm
import torch
from PIL import Image
from pytorch_grad_cam import GradCAM, GradCAMPlusPlus, GuidedBackpropReLUModel
from timing import PROGRAM, best_seconds, print_table

WEIGHTS = {
    "vgg16": "vgg16.tv_in1k",
    "inception_v3": "inception_v3.tv_in1k",
    "densenet121": "densenet121.tv_in1k",
    "resnet18": "resnet18.a1_in1k",
    "resnet50": "resnet50.a1_in1k",
}
BATCH_SIZE = 8


def read_table(directory: Path, name: str) -> list[dict[str, str]]:
    with open(directory / f"tables/{name}.csv", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_sets(directory: Path) -> list[tuple[list[Path], int]]:
    """Each set's distinct images, and how many of them, at the front, are true stimuli."""
    rows = read_table(directory, "stimuli")
    sets = []
    for name in dict.fromkeys(row["set"] for row in rows):
        own = [row for row in rows if row["set"] == name]
        names = [row[column] for column in ("picture", "partner", "reversed") for row in own]
        sets.append(([directory / name for name in dict.fromkeys(names) if name], len(own)))
    return sets


def load_images(paths: list[Path], size: int) -> torch.Tensor:
    images = [np.asarray(Image.open(path).convert("RGB").resize((size, size))) for path in paths]
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) / 255


def compute_matrices(features: np.ndarray) -> None:
    """rsatoolbox has no cosine distance, so NumPy gives that."""
    dataset = rsatoolbox.data.Dataset(features)
    for method in ("euclidean", "correlation"):
        rsatoolbox.rdm.calc_rdm(dataset, method=method)
    products = features @ features.T
    lengths = np.sqrt(np.diag(products))
    _ = 1 - products / np.outer(lengths, lengths)


def compute_distances(
    model: torch.nn.Module, layers: list[torch.nn.Module], inputs: torch.Tensor
) -> None:
    tapped: dict[torch.nn.Module, list[torch.Tensor]] = {layer: [] for layer in layers}

    def keep(layer: torch.nn.Module, _: object, output: torch.Tensor) -> None:
        tapped[layer].append(output.flatten(1).clone())

    hooks = [layer.register_forward_hook(keep) for layer in layers]
    with torch.no_grad():
        for batch in inputs.split(BATCH_SIZE):
            model.forward_features(batch)
    for hook in hooks:
        hook.remove()
    for layer in layers:
        compute_matrices(torch.cat(tapped.pop(layer)).numpy())


def compute_maps(
    model: torch.nn.Module, layers: list[torch.nn.Module], inputs: torch.Tensor
) -> None:
    """Both of the paper's maps of each stimulus, and one at every layer."""
    # With the weights frozen and the graph starting at the layer, the backward pass ends there.
    start = layers[-1].register_forward_hook(lambda _, __, output: output.requires_grad_())
    for method in (GradCAM, GradCAMPlusPlus):
        with method(model, layers[-1:]) as cam:
            for batch in inputs.split(BATCH_SIZE):
                cam(batch, targets=None)
    start.remove()
    with GradCAM(model, layers) as cam:
        cam(inputs[:1].clone().requires_grad_(), targets=None)


def run_pixel_peer(sets: list[tuple[list[Path], int]]) -> None:
    for paths, _ in sets:
        compute_matrices(load_images(paths, 224).flatten(1).numpy())


def run_network_peer(directory: Path, name: str) -> None:
    model = timm.create_model(WEIGHTS[name], pretrained=True)
    model.eval().requires_grad_(False)
    rows = read_table(directory, "layers")
    layers = [model.get_submodule(row["module"]) for row in rows if row["observer"] == name]
    config = model.pretrained_cfg
    mean, deviation = (torch.tensor(config[key])[:, None, None] for key in ("mean", "std"))
    examples = []
    for paths, stimulus_count in read_sets(directory):
        inputs = (load_images(paths, config["input_size"][1]) - mean) / deviation
        compute_distances(model, layers, inputs)
        compute_maps(model, layers, inputs[:stimulus_count])
        examples.append(inputs[:1].clone())
    # This comes last, because it leaves the model with one ReLU module in place of all.
    for example in examples:
        GuidedBackpropReLUModel(model, "cpu")(example)


def time_peers(directory: Path, models: list[str]) -> float:
    """A network's time counts twice, since its untrained control takes the same arithmetic."""
    seconds = best_seconds(partial(run_pixel_peer, read_sets(directory)), 1)
    for name in models:
        seconds += 2 * best_seconds(partial(run_network_peer, directory, name), 1)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", default="vgg16,inception_v3,densenet121")
    models = parser.parse_args().models
    with tempfile.TemporaryDirectory() as directory:
        command = [str(PROGRAM), "study", "--no-bias", "--models", models, "--out", directory]
        own = best_seconds(partial(subprocess.run, command, check=True, capture_output=True), 1)
        gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
        peers = time_peers(Path(directory), models.split(","))
    print_table(
        ["Work", "trompe (s)", "Its peak (GB)", "timm, grad-cam and rsatoolbox (s)", "Ratio"],
        [[f"The study on {models}", own, gigabytes, peers, peers / own]],
    )


if __name__ == "__main__":
    main()
