"""Matrices to and from rsatoolbox's RDMs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trompe._errors import InputError
from trompe._matrices import Matrix
from trompe._values import as_list

# rsatoolbox's own "euclidean" is divided by the number of channels, so ours needs another name.
PLAIN_EUCLIDEAN = "plain euclidean"


def is_cross(matrix: Matrix) -> bool:
    return not np.array_equal(matrix.values, matrix.values.T, equal_nan=True) or list(
        matrix.row_labels
    ) != list(matrix.column_labels)


def labels_of(matrix: Matrix) -> tuple[list[str], list[str]]:
    rows, columns = ([str(index) for index in range(count)] for count in matrix.values.shape)
    return list(matrix.row_labels) or rows, list(matrix.column_labels) or columns


def joint_values(matrix: Matrix) -> np.ndarray:
    rows, columns = (np.full((count, count), np.nan) for count in matrix.values.shape)
    return np.block([[rows, matrix.values], [matrix.values.T, columns]])


def to_rsatoolbox(matrices: Matrix | Sequence[Matrix]) -> Any:
    """One RDMs object. A cross matrix becomes the symmetric one of its rows and columns.

    That has NaN within each side, and the pattern descriptor "side".
    """
    from rsatoolbox.rdm import RDMs

    stack = as_list(matrices)
    if len({(each.metric, repr(labels_of(each))) for each in stack}) != 1:
        raise InputError("One RDMs object needs matrices with the same stimuli and metric.")
    rows, columns = labels_of(stack[0])
    has_sides = any(map(is_cross, stack))
    sides = ["row"] * len(rows) + ["column"] * len(columns)
    return RDMs(
        np.array([joint_values(each) if has_sides else each.values for each in stack], float),
        dissimilarity_measure=PLAIN_EUCLIDEAN
        if stack[0].metric == "euclidean"
        else stack[0].metric,
        rdm_descriptors={
            key: [each.description.get(key, "") for each in stack] for key in ("model", "layer")
        },
        pattern_descriptors={"label": rows + columns, "side": sides}
        if has_sides
        else {"label": rows},
    )


def from_rsatoolbox(
    rdms: Any, *, labels: str | None = None, channels: int | None = None
) -> list[Matrix]:
    """A Matrix for each RDM, labelled by the pattern descriptor `labels` or the first there is.

    rsatoolbox's squared Euclidean distance is per channel. Given the number of `channels` it
    becomes a plain one; otherwise it keeps its values, under a name that says what they are.
    """
    patterns, values, metric = (
        rdms.pattern_descriptors,
        rdms.get_matrices(),
        rdms.dissimilarity_measure,
    )
    key = labels or next((key for key in patterns if key not in ("index", "side")), "index")
    names = np.array([str(label) for label in patterns[key]])
    if metric == PLAIN_EUCLIDEAN:
        metric = "euclidean"
    elif metric == "squared euclidean" and channels:
        values, metric = np.sqrt(values * channels), "euclidean"
    elif metric in ("euclidean", "squared euclidean"):
        metric = f"rsatoolbox's {metric}, per channel"
    sides = np.array(patterns.get("side", []))
    rows = columns = np.arange(len(names))
    if set(sides) == {"row", "column"}:
        rows, columns = np.flatnonzero(sides == "row"), np.flatnonzero(sides == "column")
    return [
        Matrix(
            matrix[np.ix_(rows, columns)],
            names[rows].tolist(),
            names[columns].tolist(),
            metric or "",
            {name: each[index] for name, each in rdms.rdm_descriptors.items() if name != "index"},
        )
        for index, matrix in enumerate(values)
    ]
