"""Participants' responses, and what can be fitted to them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import trompe._native as native
from trompe._errors import InputError
from trompe._values import Table, as_list, as_table

#: Responses, files, a DataFrame, or a dictionary of columns.
type ResponsesLike = Any


class Responses:
    def __init__(self, responses: Any) -> None:
        self._native = responses
        self.participants: list[str] = responses.participants()

    def __repr__(self) -> str:
        return f"<trompe.Responses of {len(self.participants)} people>"


@dataclass(eq=False)
class Fits:
    #: Those of `trompe fit --out` that have rows, such as "fits" or "settings".
    tables: dict[str, Table]
    #: What a reader must know to use the numbers.
    notes: list[str]
    participants: list[str]
    rows_read: int
    rows_used: int
    #: The observed proportions behind each pooled psychometric function.
    proportions: Table


def as_cell(value: Any) -> Any:
    plain = value.item() if isinstance(value, np.generic) else value
    if plain is None or (isinstance(plain, float) and math.isnan(plain)):
        return None
    return plain if isinstance(plain, int | float) else str(plain)


def texts(values: Any) -> list[str]:
    return [str(value) for value in as_list(values)]


def to_columns_and_rows(source: ResponsesLike) -> tuple[list[str], list[list[Any]]] | None:
    """None unless `source` is a DataFrame or a dictionary of columns."""
    if hasattr(source, "notna"):
        source = source.astype(object).where(source.notna(), None).to_dict("list")
    if not isinstance(source, Mapping):
        return None
    if len({len(column) for column in source.values()}) != 1:
        raise InputError("The table's columns differ in length. Give each a cell for every row.")
    rows = [[as_cell(value) for value in row] for row in zip(*source.values(), strict=True)]
    return texts(source.keys()), rows


def read_responses(
    source: ResponsesLike,
    *,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, Any] | None = None,
    by: Sequence[str] = (),
    only: Mapping[str, Any] | None = None,
    exclude: Sequence[str] = (),
    answers: Sequence[str] = (),
    repeated_codes: str = "reject",
) -> Responses:
    """The options are `trompe fit`'s: `columns` is --column, and `constants` is --set."""
    if isinstance(source, Responses):
        return source
    options = native.ImportOptions(
        dict(columns or {}),
        {name: str(value) for name, value in (constants or {}).items()},
        texts(by),
        {name: texts(values) for name, values in (only or {}).items()},
        texts(exclude),
        texts(answers),
    )
    options.set_repeated_codes(repeated_codes)
    if table := to_columns_and_rows(source):
        return Responses(native.Responses.from_rows(*table, options))
    return Responses(native.Responses.from_files(as_list(source), options))


def fit(responses: ResponsesLike, *, resamples: int = 2000, seed: int = 0) -> Fits:
    """Mean settings, shares and psychometric fits, with intervals."""
    tables, proportions, *about = read_responses(responses)._native.fit(resamples, seed)
    named_tables = {name: as_table(columns) for name, columns in tables.items()}
    notes, participants, rows_read, rows_used = about
    return Fits(named_tables, notes, participants, rows_read, rows_used, as_table(proportions))
