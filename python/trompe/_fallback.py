"""Opens a named model through PyTorch when the native engine cannot run it."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from trompe._adaptor import Adaptor
from trompe._errors import InputError


def open_adaptor(
    spec: Any,
    repository: str,
    input_size: int,
    layers: Sequence[str],
    weights: Mapping[str, np.ndarray],
    class_count: int | None,
) -> Adaptor:
    """A native architecture passes its `input_size` and `layers`; others pass 0 and none."""
    if missing := [name for name in ("torch", "timm", "transformers") if not find_spec(name)]:
        raise InputError(
            f"Model '{spec.display_name}' on device '{spec.device}' runs through PyTorch. "
            f"Install what is missing: pip install {' '.join(missing)}"
        )
    from trompe._models import from_torch
    from trompe._torch import parse_device
    from trompe._torch_hub import load_hub_module, load_weights

    parse_device(spec.device)
    module, options = load_hub_module(spec, repository, input_size, class_count)
    if spec.weights_path:
        load_weights(module, weights, spec.weights_path)
    adaptor = from_torch(
        module, layers, name=spec.display_name, device=spec.device, **options
    )._source
    if spec.is_untrained:
        adaptor = adaptor.make_untrained_control(spec.seed)
        adaptor.name = spec.display_name
    return adaptor
