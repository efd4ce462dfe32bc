"""Measurements of illusions in human units."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

import trompe._native as native
from trompe._executors import runner_for
from trompe._models import ModelLike
from trompe._responders import Responder
from trompe._responses import ResponsesLike, read_responses
from trompe._results import Results
from trompe._studies import Figures, native_models, warn_of_missing_models
from trompe._values import PathLike, Table, Value, as_list, as_table, named_values


class Measurement(Results):
    @property
    def estimates(self) -> Table:
        """The bias for each figure, model, layer and strength. Use only the `valid` rows."""
        return self.tables["measure-estimates"]

    @property
    def scoreboard(self) -> Table:
        """A row for each figure and model, at the figure's scored stage."""
        return self.tables["scoreboard"]

    @property
    def comparisons(self) -> Table:
        """The paired difference in agreement for each pair of models."""
        return self.tables["scoreboard-comparisons"]

    @property
    def sensitivity(self) -> Table:
        """The score under each departure from the standard read-out."""
        return self.tables["scoreboard-sensitivity"]


def build_measure_options(
    figures: Figures,
    models: ModelLike,
    *,
    parameters: Mapping[str, Value] | None,
    layers: Sequence[str],
    strengths: float | Sequence[float],
    responses: ResponsesLike,
    sigma: float | None,
    training: int | None,
    shifts: int | None,
    seed: int,
) -> native.MeasureOptions:
    given = as_list(figures)
    built_in = native.find_measurable_figures([each for each in given if isinstance(each, str)])
    options = native.MeasureOptions()
    options.figures = built_in + [each._native for each in given if not isinstance(each, str)]
    sources = as_list(models)
    options.responders = [each._native for each in sources if isinstance(each, Responder)]
    options.set_models(native_models([each for each in sources if not isinstance(each, Responder)]))
    options.set_parameters(named_values(parameters))
    options.layers = as_list(layers)
    options.strengths = as_list(strengths)
    options.sigma = sigma
    options.seed = seed
    if responses is not None:
        options.set_responses(read_responses(responses)._native)
    if training is not None:
        options.training_count = training
    if shifts is not None:
        options.shift_count = shifts
    return options


def measure(
    figures: Figures,
    models: ModelLike,
    *,
    parameters: Mapping[str, Value] | None = None,
    layers: Sequence[str] = (),
    strengths: float | Sequence[float] = (),
    responses: ResponsesLike = None,
    sigma: float | None = None,
    controls: bool = True,
    sensitivity: bool = False,
    training: int | None = None,
    shifts: int | None = None,
    scores: PathLike | None = None,
    seed: int = 0,
    device: str = "cpu",
    out: PathLike | None = None,
    cache: PathLike | None = None,
    force: bool = False,
    executor: Executor | None = None,
    threads_per_unit: int | None = None,
) -> Measurement:
    """Each model's bias in human units, as `trompe measure` gives it."""
    request = native.MeasureRequest()
    request.options = build_measure_options(
        figures,
        models,
        parameters=parameters,
        layers=layers,
        strengths=strengths,
        responses=responses,
        sigma=sigma,
        training=training,
        shifts=shifts,
        seed=seed,
    )
    request.device = device
    request.options.has_controls = controls
    request.options.includes_sensitivity = sensitivity
    request.scores_file = scores or ""
    runner = runner_for(executor, threads_per_unit)
    results = request.run(native.RunOptions(out, force, cache, runner))
    warn_of_missing_models(results)
    return Measurement(results)


def count_requests(
    figures: Figures,
    models: ModelLike,
    *,
    parameters: Mapping[str, Value] | None = None,
    strengths: float | Sequence[float] = (),
) -> Table:
    """The requests that `measure` would send to its responders, as `--dry-run` counts them."""
    options = build_measure_options(
        figures,
        models,
        parameters=parameters,
        layers=(),
        strengths=strengths,
        responses=None,
        sigma=None,
        training=None,
        shifts=None,
        seed=0,
    )
    return as_table(native.count_requests(options))


def combine_measurements(
    parts: Sequence[Results | PathLike],
    *,
    scores: PathLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
) -> Measurement:
    """One scoreboard from separate measurements, or from their directories."""
    request = native.MeasureRequest()
    request.parts = [each._native if isinstance(each, Results) else each for each in parts]
    request.scores_file = scores or ""
    return Measurement(request.run(native.RunOptions(out, force)))
