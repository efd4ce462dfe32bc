"""Opens a Hugging Face Hub model with timm or transformers. No code from the repository runs."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from trompe._errors import InputError, UnavailableError


def read_hub_json(
    repository: str, filename: str, revision: str | None
) -> tuple[dict[str, Any], str]:
    """Also returns the commit, so that the other files match even if the branch moves."""
    from huggingface_hub import hf_hub_download

    path = Path(hf_hub_download(repository, filename, revision=revision))
    return json.loads(path.read_bytes()), path.parent.name


def get_processor_input_size(processor: dict[str, Any]) -> int:
    is_cropped = processor.get("do_center_crop", True) and processor.get("crop_size")
    size = processor["crop_size" if is_cropped else "size"]
    return size if isinstance(size, int) else size.get("height") or size["shortest_edge"]


def load_transformers_module(
    repository: str, revision: str, config: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    import transformers

    if config.get("model_type") not in transformers.CONFIG_MAPPING:
        raise InputError(
            f"Model '{repository}' has model_type {config.get('model_type')!r}, which neither "
            "timm nor transformers implements, and trompe never runs a repository's own code. "
            "If you trust it, load it yourself and pass the module to trompe.from_torch."
        )
    is_classifier = any("ForImageClassification" in name for name in config["architectures"])
    loader = (
        transformers.AutoModelForImageClassification if is_classifier else transformers.AutoModel
    )
    module, loading = loader.from_pretrained(
        repository, revision=revision, trust_remote_code=False, output_loading_info=True
    )
    # transformers fills absent weights with random numbers. No default layer follows the pooler.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise InputError(
            f"The checkpoint of model '{repository}' lacks {len(missing)} weights, such as "
            f"'{missing[0]}'. Load it with its own class and pass it to trompe.from_torch."
        )
    processor, _ = read_hub_json(repository, "preprocessor_config.json", revision)
    is_normalised = processor.get("do_normalize", True)
    return module, {
        "normalisation": (processor["image_mean"], processor["image_std"])
        if is_normalised
        else "none",
        "input_size": get_processor_input_size(processor),
        "has_logits": is_classifier,
    }


def load_timm_module(
    spec: Any, name: str, config: dict[str, Any], input_size: int, class_count: int | None
) -> Any:
    import timm

    is_resized = input_size and config.get("pretrained_cfg", config).get("fixed_input_size")
    options = {"img_size": input_size} if is_resized else {}
    if class_count is not None:
        options["num_classes"] = class_count
    has_default_weights = not (spec.is_untrained or spec.weights_path)
    # The initial weights enter the cache key, and must not use up the caller's random numbers.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        return timm.create_model(name, pretrained=has_default_weights, **options)


def load_weights(module: Any, weights: Mapping[str, np.ndarray], path: str) -> None:
    expected = module.state_dict()
    tensors = {name: torch.from_numpy(values) for name, values in weights.items()}
    for name, tensor in tensors.items():
        # timm holds some dense layers as convolutions, which torchvision stores as matrices.
        if name in expected and expected[name].ndim == 4 and tensor.ndim == 2:
            tensors[name] = tensor.unflatten(1, (-1, *expected[name].shape[2:]))
    try:
        module.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError(
            f"The weights in '{path}' do not fit the model: {str(error)[:500]}\n"
            "Build the module yourself and pass it to trompe.from_torch."
        ) from error


def load_hub_module(
    spec: Any, repository: str, input_size: int, class_count: int | None = None
) -> tuple[Any, dict[str, Any]]:
    """The module in evaluation mode, and the options of `from_torch` that its repository states."""
    if "://" in repository:
        raise InputError(f"Model '{spec.name}' is not in timm, and runs only on device 'cpu'.")
    try:
        config, commit = read_hub_json(repository, "config.json", spec.revision or None)
        if "architecture" in config:
            name = f"hf-hub:{repository}@{commit}"
            module = load_timm_module(spec, name, config, input_size, class_count)
            options = {"input_size": input_size or None}
        else:
            module, options = load_transformers_module(repository, commit, config)
    except KeyError as error:
        raise InputError(
            f"The configuration of model '{repository}' has no {error}. Load the model yourself "
            "and pass it to trompe.from_torch."
        ) from error
    except OSError as error:
        message = f"Weights are unavailable for model '{repository}': {error}"
        raise UnavailableError(message) from error
    return module.eval(), options
