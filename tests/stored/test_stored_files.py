"""What users stored in each format opens completely.

Each archive holds what the program wrote in that format: a study of raw pixels on two figures, and
a scripted participant's three responses. A new format adds an archive; none is ever changed.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from trompe import Results


@pytest.fixture(params=["format-1.tar.gz"])
def stored(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(request.param), tmp_path)
    return tmp_path


def index_files(directory, pattern):
    files = {
        str(path.relative_to(directory).with_suffix("")): path for path in directory.rglob(pattern)
    }
    assert files
    return files


def test_results_keep_every_table_matrix_and_image(stored):
    directory = stored / "results"
    results = Results.load(directory)
    for name, path in index_files(directory / "tables", "*.csv").items():
        written = pd.read_csv(path)
        assert len(results.tables[name]) == len(written)
        assert set(results.tables[name]) >= set(written)
        for column in written.select_dtypes("number").dropna(axis="columns"):
            np.testing.assert_allclose(results.tables[name][column].astype(float), written[column])
    for name, path in index_files(directory / "matrices", "*.npy").items():
        np.testing.assert_array_equal(results.matrices[name].values, np.load(path))
    for name, path in index_files(directory, "*.png").items():
        assert results.pictures[f"{name}.png"] == path.read_bytes()


def test_results_give_a_report(trompe, stored):
    trompe("report", stored / "results")
    assert "Poggendorff" in (stored / "results/report.html").read_text()


def test_a_store_exports_what_it_did(trompe, stored):
    trompe("experiment", "export", "--out", "again.csv", cwd=stored)
    written = pd.read_csv(stored / "trials.csv").drop(columns="trompe_format")
    pd.testing.assert_frame_equal(pd.read_csv(stored / "again.csv")[written.columns], written)


@pytest.mark.parametrize("name", ["experiment.sqlite", "trials.csv"])
def test_responses_are_fitted(trompe, stored, name):
    fit = trompe.json("fit", stored / name)
    assert (fit["participants"], fit["rows_read"]) == (["scripted"], 3)
    assert [rating["mean"] for rating in fit["ratings"]] == [1, 1]
