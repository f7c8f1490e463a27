"""Tables in every form, fitted and graded; and assignments, checked."""

import io
import math

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import atwood

SPRING = {"parameters": {"m": "2 kg", "k": "7 N/m"}, "coordinates": ["x"], "duration": "5 s",
          "lagrangian": "m*x'^2/2 - k*x^2/2", "initial": {"x": "1 m"}}
T = np.arange(101) / 20
EXACT = np.cos(2 * T)  # With k = 8 N/m.
X = EXACT + np.random.default_rng(3).normal(0, 0.01, len(T))
SHEET = {"title": "A spring", "model": {**SPRING, "parameters": {"m": "2 kg", "k": "8 N/m"}},
         "parts": {"L": {"kind": "lagrangian", "points": 2},
                   "motion": {"kind": "equations", "follow_through": "L"},
                   "period": {"kind": "number", "answer": "2*pi*sqrt(m/k)", "unit": "s"},
                   "path": {"kind": "trajectory", "columns": ["x"], "until": "5 s",
                            "tolerance": 1e-3},
                   "found": {"kind": "fit", "free": ["k"]}}}


def forms(x):
    """The same table, and the options that each form needs."""
    text = "t,x\n" + "".join(f"{a!r},{b!r}\n" for a, b in zip(T.tolist(), x.tolist()))
    times = pd.to_timedelta(np.arange(101) * 50, "ms")
    dates = pd.Timestamp("2020-02-02", tz="Europe/Paris") + times
    return [
        (text, {}), (text.encode(), {}), (io.StringIO(text), {}), ({"t": T, "x": list(x)}, {}),
        ({sp.Symbol("t"): T, dynamicsymbols("x"): x}, {}), (np.column_stack([T, x]), {}),
        ((T, x), {}), (list(zip(T, x)), {}), (np.rec.fromarrays([x, T], names="x,t"), {}),
        (np.column_stack([x, T]), {"column": ["x", "t"]}),
        ({"when": T, "where, then": x}, {"column": {"t": "when", "x": "where, then"}}),
        (pd.DataFrame({"t": T, "x": x, "note": "a\nb"}, index=np.arange(101) * 3), {}),
        (pd.DataFrame({"x": x}, index=T), {}), (pd.DataFrame(np.column_stack([T, x])), {}),
        (pd.DataFrame({"Time (s)": T, "x": x}).set_index("Time (s)"), {}),
        (pd.DataFrame({"x": x}, index=times), {}), (pd.DataFrame({"x": x}, index=dates), {}),
        (pd.DataFrame({"stamp": dates, "x": pd.array(x, "Float64")}), {}),
        (pd.DataFrame({"t (ms)": times, "x": x}), {}), (pd.Series(x, T, name="x"), {})]


def test_a_fit_has_the_value_and_error_of_least_squares():
    fit = atwood.fit(SPRING, {"t": T, "x": X}, free=["k"], sigma={"x": "1 cm"})
    w = math.sqrt(fit.values["k"] / 2)
    residuals, slopes = X - np.cos(w * T), -T * np.sin(w * T) / (4 * w)
    assert abs(residuals @ slopes / (slopes @ slopes)) < 1e-3 * fit["k"].uncertainty
    assert fit["k"].uncertainty == pytest.approx(0.01 / np.linalg.norm(slopes), rel=1e-3)
    assert fit.covariance == pytest.approx(np.array([[fit.uncertainties["k"] ** 2]]))
    assert fit.chi_squared == pytest.approx(residuals @ residuals / 0.01**2)
    assert fit.series[0].residuals == pytest.approx(residuals, abs=1e-7)
    assert fit.series[0].curve == pytest.approx(np.cos(w * fit.series[0].curve_t), abs=1e-5)
    assert (fit["k"].unit, fit.degrees_of_freedom) == ("N/m", 100)


def test_every_form_of_a_table_gives_one_fit(tmp_path):
    path = tmp_path / "spring.csv"
    path.write_text(forms(X)[0][0])
    expected = atwood.fit(SPRING, path, "k").values
    for table, options in [*forms(X), (str(path), {}),
                           ({"t": T, "x": 100 * X}, {"unit": {"x": "cm"}}),
                           ({"t": T + 7, "x": X}, {"zero": 7})]:
        assert atwood.fit(SPRING, table, "k", **options).values == pytest.approx(expected), table


def test_missing_values_and_rows_outside_the_window_are_left_out():
    for x in np.ma.masked_where(T == 2, X), pd.Series(X, dtype="Float64").mask(T == 2):
        fit = atwood.fit(SPRING, {"t": T, "x": x}, "k", from_=1, to=3)
        assert fit.series[0].t.tolist() == [t for t in T if 1 <= t <= 3 and t != 2]


def test_a_run_is_a_table():
    run = atwood.simulate("pendulum", values={"g": 9.5, "theta'": 8})
    fit = atwood.fit("pendulum", run, sp.Symbol("g"), values={"theta'": 8})
    assert float(fit["g"]) == pytest.approx(9.5, abs=1e-8)


def test_tables_share_parameters_and_have_their_own_starts():
    fit = atwood.fit(SPRING, [{"t": T, "x": X}, (T, X[::-1] - EXACT[::-1] + EXACT / 2)], "k, x")
    assert fit.values == pytest.approx({"k": 8, "x (table 1)": 1, "x (table 2)": 0.5}, abs=0.01)


def test_what_is_not_determined_is_not_a_number():
    with pytest.warns(atwood.AtwoodWarning, match="`m`"):
        fit = atwood.fit(SPRING, (T, X), ["k", "m", "x"])
    assert fit.undetermined == ["k", "m"] and not fit["m"].determined
    assert np.isnan(list(fit.values.values())).tolist() == [True, True, False]
    assert np.isfinite(fit.covariance).sum() == 1
    assert fit.combinations["k/m"].value == pytest.approx(4, abs=0.01)


def test_a_failed_search_raises():
    with pytest.raises(atwood.AtwoodError, match="no fit was found: .+"):
        atwood.fit(SPRING, (T, 5 + np.random.default_rng(1).normal(size=len(T)) + 9 * T), "k")


@pytest.mark.parametrize("table, cause", [
    (X, "has the shape"), ({"t": T, "x": X[1:]}, "`x` has 100"), ({"t": T, "x": 1j * X}, "complex"),
    ({"t": T, "x": 1}, "one dimension"), (pd.DataFrame({"x": X}), "no times")])
def test_a_bad_table_is_explained(table, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        atwood.fit(SPRING, table, "k")


def test_answers_are_text_numbers_or_sympy():
    x, (m, k, t) = dynamicsymbols("x"), sp.symbols("m k t")
    right, wrong = (m * x.diff(t)**2 / 2 - sign * k * x**2 / 2 for sign in (1, -1))
    grade = atwood.grade(SHEET, "L", right)
    assert grade and (grade.verdict, grade.score, grade.points) == ("correct", 1, 2)
    assert not atwood.grade(SHEET, "L", wrong)
    assert atwood.grade(SHEET, "L", "m*(").verdict == "invalid"
    for answer in atwood.derive(SPRING).equations, {x.diff(t, 2): -k * x / m}:
        assert atwood.grade(SHEET, "motion", answer)
    assert atwood.grade(SHEET, "motion", sp.Eq(m * x.diff(t, 2), k * x),
                        lagrangian=wrong).followed_through
    for answer in math.pi, np.float32(math.pi), sp.pi, "3142 ms":
        assert atwood.grade(SHEET, "period", answer)
    assert atwood.grade(SHEET, "period", 0).verdict == "incorrect"
    with pytest.raises(atwood.AtwoodError, match="perod"):
        atwood.grade(SHEET, "perod", 1)


def test_a_shape_from_modes_is_an_answer():
    pair = {"coordinates": ["x", "y"], "initial": {"x": 0, "y": 0},
            "lagrangian": "x'^2/2 + y'^2 - x^2/2 - (x - y)^2/2"}
    sheet = {"title": "Two", "model": pair,
             "parts": {"slow": {"kind": "mode", "mode": 1, "about": {"x": 0, "y": 0}}}}
    slow, fast = atwood.modes(pair).shapes
    assert atwood.grade(sheet, "slow", slow) and atwood.grade(sheet, "slow", sp.Matrix(slow))
    assert atwood.grade(sheet, "slow", list(fast)).verdict == "incorrect"


def test_a_student_is_graded_on_their_own_values():
    sheet = {**SHEET, "seed": "s", "vary": {"k": {"from": "30 N/m", "to": "32 N/m"}}}
    assert atwood.grade(sheet, "period", math.pi)
    assert not atwood.grade(sheet, "period", math.pi, student="ada")


def test_every_form_of_a_table_is_graded():
    for table, options in [*forms(EXACT), (atwood.simulate(SHEET["model"]), {})]:
        assert atwood.grade(SHEET, "path", table, **options), table
    assert not atwood.grade(SHEET, "path", (T, X))


def test_text_is_never_taken_for_a_path(tmp_path):
    path = tmp_path / "path.csv"
    path.write_text(forms(EXACT)[0][0])
    assert atwood.grade(SHEET, "path", path) and atwood.grade(SHEET, "path", file=str(path))
    with pytest.warns(atwood.AtwoodWarning, match="file="):
        assert atwood.grade(SHEET, "path", str(path)).verdict == "invalid"


def test_a_fit_is_an_answer():
    fit = atwood.fit(SPRING, (T, X), "k")
    for values in fit, {"k": (fit["k"].value, fit["k"].uncertainty)}:
        assert atwood.grade(SHEET, "found", {"t": T, "x": X}, values=values)
    assert not atwood.grade(SHEET, "found", {"t": T, "x": X}, values={"k": (9, 0.01)})


def test_a_check_finds_a_missing_figure_and_sends_one_that_is_there(tmp_path):
    (tmp_path / "sheet.yaml").write_text("""\
title: A pendulum
model: pendulum
figure: {file: art/a bob.svg, alt: A bob}
parts: {L: {kind: lagrangian}}
""")
    check = atwood.check(tmp_path / "sheet.yaml", variants=2)
    assert not check and check.errors[0].place.startswith("sheet.yaml:3:")
    (tmp_path / "art").mkdir()
    (tmp_path / "art/a bob.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>')
    check = atwood.check(str(tmp_path / "sheet.yaml"))
    assert check.passed and not check.errors and "is public" in check.warnings[0].cause


def test_a_dataframe_keeps_its_units():
    table = pd.DataFrame({"t": 1000 * T, "x": 100 * EXACT})
    table.attrs["units"] = {"t": "ms", "x": "cm"}
    for form in table, table.set_index("t"), table.set_index("t")["x"]:
        assert atwood.fit(SPRING, form, "k")["k"].value == pytest.approx(8)
    assert atwood.grade(SHEET, "path", table).correct
    table["x"] *= 10  # pandas keeps the old unit.
    assert atwood.fit(SPRING, table, "k", unit={"x": "mm"})["k"].value == pytest.approx(8)


@pytest.mark.parametrize("table, column", [
    (pd.DataFrame({"a": T, "b": EXACT}).rename_axis("frame"), ["t", "x"]),
    (pd.DataFrame({"a": T, "b": EXACT}, index=2 * T), {"t": 1, "x": 2}),
    (pd.DataFrame({"b": EXACT}, index=T), ["x"]), (pd.Series(EXACT, T), ["t", "x"]),
    (pd.DataFrame(np.column_stack([2 * T, T, EXACT])), {"t": 1, "x": 2}),
    (pd.DataFrame(np.column_stack([T, EXACT])), {"t": 0, "x": 1}),
    (pd.DataFrame({3: T, 5: EXACT}), None),
    ([{"t": t, "x": x} for t, x in zip(T, EXACT)], None)])
def test_columns_are_those_that_the_caller_sees(table, column):
    series, = atwood.fit(SPRING, table, "k", column=column).series
    assert np.array_equal(series.t, T) and np.array_equal(series.measured, EXACT)


@pytest.mark.parametrize("options, cause", [
    ({"free": {"k": 8}}, "first guesses"), ({"unit": "cm"}, "dict of text"),
    ({"values": [("k", 8)]}, "takes a dict"), ({"values": {"k": T}}, "one number"),
    ({"to": sp.Symbol("T")}, "`to` takes a number"), ({"column": {"x": 2}}, "choose from 0, 1")])
def test_a_wrong_argument_is_explained(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        atwood.fit(SPRING, pd.DataFrame(np.column_stack([T, X])), **{"free": "k", **options})


def test_an_array_of_no_dimensions_is_a_number():
    assert atwood.grade(SHEET, "period", np.array(math.pi)).correct
