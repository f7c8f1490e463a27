"""Sweeps, modes, exponents and sections from Python."""

import csv
import io
import math

import numpy as np
import pytest
from servers import run

import atwood

FALL = {"parameters": {"g": "10 m/s^2"}, "coordinates": ["y"], "lagrangian": "y'^2/2 - g*y",
        "initial": {"y": "1 m"}, "duration": 1}
DRIVEN = {"parameters": {"w": 2}, "coordinates": ["x"], "lagrangian": "x'^2/2 - x^2/2",
          "forces": {"x": "cos(w*t)"}, "initial": {"x": "1/(1 - w^2)"}, "duration": 10}


@pytest.mark.parametrize("shape", [(1,), (2050,), (3, 4), (1025, 2), (2, 1025)])
def test_a_sweep_is_shaped_like_its_grid_however_long_the_axes(shape):
    random = np.random.default_rng(1)
    axes = {name: random.uniform(1, 2, length) for name, length in zip(("y", "g"), shape)}
    result = atwood.sweep(FALL, axes)
    assert {each.shape for each in result.values()} == {result.shape} == {shape}
    assert all(np.array_equal(result.axes[name], axes[name]) for name in axes)
    assert np.array_equal(result["y"].T.flat[:shape[0]], axes["y"])
    assert result.final["y"] == pytest.approx(result["y"] - result.get("g", 10) / 2, abs=1e-13)
    assert (result.outcome == "completed").all()
    assert [each.count for each in result.summary.outcomes] == [math.prod(shape)]


def test_a_sweep_has_the_columns_and_bits_of_the_command_line():
    vary = {"M": "2:8:3:log", "theta": "10 deg,pi/4"}
    result = atwood.sweep("swinging-atwood", vary, until=2, lyapunov=True, values={"r": 2})
    rows = list(csv.DictReader(io.StringIO(run(
        "atwood", "sweep", "swinging-atwood", "--until", 2, "--lyapunov", "--set", "r=2",
        "--format", "csv", *(f"--vary={name}={text}" for name, text in vary.items())))))
    for name in "M", "theta", "end_time", "tufillaro_drift", "lyapunov_exponent", "final_r'":
        assert result[name].ravel().tolist() == [float(row[name]) for row in rows]
    assert result.units["final_r'"] == "m/s"
    assert result == atwood.sweep("swinging-atwood", {**vary, "theta": ["10 deg", math.pi / 4]},
                                  until=2, lyapunov=True, values={"r": 2})


def test_a_sweep_tells_stops_from_points_that_could_not_start():
    model = {**FALL, "lagrangian": "y'^2/2 - sqrt(g)^2*y + log(g)", "stop": {"ground": "y < 0"}}
    with pytest.warns(atwood.AtwoodWarning, match="1 of 3 points failed"):
        result = atwood.sweep(model, {"g": (each for each in (-1, 1, 8))})
    assert result.outcome.tolist() == ["bad_start", "completed", "stopped"]
    assert result.stop.tolist() == ["", "", "ground"]
    assert result.end_time == pytest.approx([math.nan, 1, 0.5], nan_ok=True)
    assert np.isnan(result["final_y"][0])


@pytest.mark.parametrize("vary, cause", [
    ({}, "one or two"), ({"y": []}, "not empty"), ({"y": np.ones((2, 2))}, "one dimension"),
    ({"y": [1, math.nan]}, "not finite"), ({"y": "1:2"}, "FIRST:LAST:COUNT")])
def test_a_bad_axis_is_explained(vary, cause):
    with pytest.raises(ValueError, match=cause):
        atwood.sweep(FALL, vary)


def test_the_modes_of_a_double_pendulum_are_the_textbook_ones():
    modes = atwood.modes({
        "coordinates": ["a", "b"], "initial": {"a": 0.1, "b": 0},
        "lagrangian": "a'^2 + b'^2/2 + a'*b'*cos(a - b) + 2*cos(a) + cos(b)"})
    root = math.sqrt(2)
    assert modes.angular_frequencies == pytest.approx(np.sqrt([2 - root, 2 + root]))
    assert modes.shapes == pytest.approx(np.array([[1 / root, 1], [-1 / root, 1]]))
    assert (modes.coordinates, modes.stability, len(modes)) == (["a", "b"], "stable", 2)
    assert modes[0].period == pytest.approx(math.tau / math.sqrt(2 - root))


def test_an_upturned_pendulum_falls_at_its_own_frequency():
    with pytest.warns(atwood.AtwoodWarning, match="there is another"):
        modes = atwood.modes("pendulum", values={"theta": "179 deg", "g": 8, "l": 2})
    assert modes.equilibrium["theta"] == pytest.approx(math.pi)
    assert (modes.stability, modes[0].period) == ("unstable", math.inf)
    assert modes.growth_rates == pytest.approx([2])


def test_the_exponent_of_a_saddle_is_its_rate():
    saddle = {"coordinates": ["x"], "lagrangian": "x'^2/2 + 2*x^2", "initial": {"x": 0}}
    result = atwood.lyapunov(saddle, until=200, every=50)
    assert result["t"].tolist() == [50, 100, 150, 200]
    assert float(result) == result["exponent"][-1] == pytest.approx(2, abs=0.02)
    assert result.chaotic and result.lyapunov_time == 1 / result.exponent
    assert not atwood.lyapunov("pendulum", until=200).chaotic


def test_a_sweep_marks_what_round_off_decided_and_zeroes_what_is_not_chaos():
    with pytest.warns(atwood.AtwoodWarning, match="round-off has decided how 1 of 2"):
        result = atwood.sweep("double-pendulum", {"theta1": [0.1, 2.1]}, until=100, lyapunov=True)
    assert result.decided_by_round_off.tolist() == [False, True]
    assert result.round_off["theta2"].tolist() == [False, True]
    assert not result.round_off["energy"].any()
    assert result.lyapunov_exponent[0] == 0 != result.lyapunov_estimate[0]
    assert result.lyapunov_exponent[1] > 3 * result.lyapunov_uncertainty[1] > 0
    unchecked = atwood.sweep("double-pendulum", {"theta1": [2.1]}, until=100, round_off_check=False)
    assert not unchecked.decided_by_round_off.any()


def test_a_stroboscopic_section_of_a_steady_response_is_one_point():
    section = atwood.section(DRIVEN, stroboscopic=True)
    assert np.diff(section["t"]) == pytest.approx(math.pi)
    assert section["x"] == pytest.approx(-1 / 3)
    assert np.diff(atwood.section(DRIVEN, period="pi/w")["t"]) == pytest.approx(math.pi / 2)


def test_a_section_wraps_angles_when_asked():
    turning = {"values": {"theta'": 10}, "period": 1, "until": 10}
    wrapped, unwrapped = (atwood.section("pendulum", angles=how, **turning)["theta"]
                          for how in ("wrapped", "unwrapped"))
    assert abs(wrapped).max() <= math.pi < unwrapped.max()
    assert np.exp(1j * wrapped) == pytest.approx(np.exp(1j * unwrapped))
