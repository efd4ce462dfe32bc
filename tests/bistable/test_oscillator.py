import re

import numpy as np
import pytest
from scipy import constants
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal

HBAR = constants.hbar / constants.e * 1e15  # eV fs
KINETIC_SCALE = constants.hbar**2 / (2 * constants.m_e) / constants.e * 1e18  # eV nm²


def oscillator(trompe, options="", *more):
    return trompe.json("bistable", "oscillator", *options.split(), *more)


def hamiltonian(cells, cell_size, depth, barrier, barrier_cells, mass=1):
    """The positions, diagonal and off-diagonal, without the walls."""
    x = np.arange(cells) * cell_size
    length = cells * cell_size
    potential = 4 * depth * x * (x - length) / length**2
    potential[abs(np.arange(cells) - cells // 2) <= barrier_cells // 2] += barrier
    coupling = KINETIC_SCALE / mass / cell_size**2
    return x[1:-1], potential[1:-1] + 2 * coupling, np.full(cells - 3, -coupling)


def test_the_known_values(trompe):
    result = oscillator(trompe, "--sweep 200:400:200")
    assert result["p0"] == pytest.approx(0.35021, abs=1e-5)
    assert result["p0"] + result["p1"] == pytest.approx(1)
    assert [row["p0"] for row in result["sweep"]] == pytest.approx([0.35021, 0.81004], abs=1e-5)
    assert result["time_step_fs"] == pytest.approx(2.1595e-6, rel=1e-4)
    assert result["energy_ev"] == pytest.approx(-388.515, abs=1e-3)
    assert abs(result["norm_drift"]) < 1e-12
    assert oscillator(trompe, "--steps 240000")["p0"] == pytest.approx(0.35021, abs=1e-3)


def test_without_a_barrier_the_packet_follows_the_analytic_motion(trompe):
    result = oscillator(trompe, "--barrier 0 --steps 400000")
    assert result["period_fs"] == pytest.approx(0.86520, abs=1e-5)
    frequency = 2 * np.pi / 0.86520
    hbar_over_mass = 2 * KINETIC_SCALE / HBAR
    phase = frequency * np.array([row["time_fs"] for row in result["trace"]])
    reach = hbar_over_mass * 2 * np.pi / 0.16 / frequency
    mean = 2.0005 - 1.0005 * np.cos(phase) + reach * np.sin(phase)
    spread = hbar_over_mass / (frequency * 0.16)
    width = np.hypot(0.16 * np.cos(phase), spread * np.sin(phase)) / np.sqrt(2)
    np.testing.assert_allclose([row["mean_nm"] for row in result["trace"]], mean, atol=0.004)
    np.testing.assert_allclose([row["width_nm"] for row in result["trace"]], width, atol=0.001)
    assert result["trace"][50]["mean_nm"] == pytest.approx(2.6231, abs=1e-4)
    assert result["trace"][50]["width_nm"] == pytest.approx(0.0704, abs=1e-4)


def test_every_parameter_matches_an_eigenvector_expansion(trompe, tmp_path):
    options = (
        "--cells 601 --cell-size 0.005 --depth 90 --barrier 35 --barrier-width 0.055 --mass 1.5 "
        "--start 0.8 --wavelength 0.3 --packet-width 0.12 --time-step 2e-5 --steps 30001 --frames 7"
    )
    result = oscillator(trompe, options, "--out", tmp_path)
    x, diagonal, off_diagonal = hamiltonian(601, 0.005, 90, 35, 11, mass=1.5)
    energies, modes = eigh_tridiagonal(diagonal, off_diagonal)
    packet = np.exp(-((x - 0.8) ** 2) / (2 * 0.12**2) + 2j * np.pi * (x - 0.8) / 0.3)
    weights = modes.T @ packet / np.linalg.norm(packet)
    densities = np.load(tmp_path / "matrices/bistable-density.npy")
    assert densities.shape == (8, 601) and result["trace"][-1]["step"] == 30001
    for row, density in zip(result["trace"], densities, strict=True):
        expected = abs(modes @ (weights * np.exp(-1j * energies * row["time_fs"] / HBAR))) ** 2
        np.testing.assert_allclose(density[1:-1], expected / 0.005, atol=1e-4)
        assert row["p0"] == pytest.approx(expected[:299].sum() + expected[299] / 2, abs=1e-5)
    assert 0.1 < result["p0"] < 0.9


@pytest.mark.parametrize(("depth", "barrier"), [(600, 200), (600, 900_000), (900_000, 0)])
def test_an_unstable_step_is_rejected_with_the_largest_stable_one(trompe, depth, barrier):
    well = f"--depth {depth} --barrier {barrier}"
    rejection = trompe("bistable", "oscillator", *well.split(), "--time-step", 1e-5, status=2)
    largest = float(re.search(r"largest stable one is (\S+) fs", rejection.stderr)[1])
    energies = eigvalsh_tridiagonal(*hamiltonian(4001, 0.001, depth, barrier, 21)[1:])
    assert 0.9998 < largest / (2 * HBAR / abs(energies).max()) < 1
    assert abs(oscillator(trompe, f"{well} --time-step {largest}")["norm_drift"]) < 1e-8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--start 5", "outside the well"),
        ("--wavelength 0.002", "finer grid"),
        ("--barrier-width 4.5", "fills the well"),
        ("--barrier nan", "out of range"),
        ("--sweep 400:0:50", "rising range"),
        ("--sweep 0:400", "FROM:TO:STEP"),
        ("--sweep 0:1000000:500000", "unstable"),
        ("--cells 1000000 --frames 100000", "fewer frames"),
    ],
)
def test_bad_options_are_named(trompe, options, message):
    assert message in trompe("bistable", "oscillator", *options.split(), status=2).stderr
