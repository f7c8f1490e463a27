"""Models as dicts of SymPy's expressions, and derivations as the same."""

import math
import os
import random
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from sympy.physics import units
from sympy.physics.mechanics import dynamicsymbols

import atwood
from atwood._sympy_reader import Reader
from atwood._sympy_writer import Writer

t = sp.Symbol("t")
x, y, theta = dynamicsymbols("x y theta")
m, g, a, k = sp.symbols("m g a k", positive=True)


def drifting(**rest):
    """x goes from about -2 to 2."""
    return {"parameters": {a: 1}, "coordinates": [x], "lagrangian": x.diff(t) ** 2 / 2,
            "initial": {x: -1.987, x.diff(t): 1}, "duration": 4, **rest}


def test_a_dict_gives_the_bits_of_its_file():
    text = """\
parameters: {m: 0.3333333333333333, g: 9.81 m/s^2, a: 0.10000000149011612}
coordinates: [theta]
lagrangian: m*a^2*theta'^2/2 + m*g*a*cos(theta)
initial: {theta: pi/3, theta': 2}
"""
    model = {"parameters": {m: Fraction(1, 3), g: 9.81 * units.m / units.s**2, a: np.float32(0.1)},
             "coordinates": sp.Matrix([theta]),
             "lagrangian": m * a**2 * theta.diff(t)**2 / 2 + m * g * a * sp.cos(theta),
             "initial": {theta: sp.pi / 3, theta.diff(t): np.int64(1)}}
    given = atwood.simulate(model, until=sp.Rational(1, 2), values={theta.diff(t): sp.Integer(2)})
    expected = atwood.simulate(text, until=0.5)
    assert [each.value for each in given.header.parameters] == [1 / 3, 9.81, float(np.float32(0.1))]
    assert given[theta.diff(t)] == pytest.approx(expected["theta'"], abs=1e-13)


def random_formula(chance, depth):
    if depth == 0:
        return chance.choice([x, x, a, t, x.diff(t), sp.pi, sp.E, sp.Rational(-3, 7), sp.Integer(2),
                              sp.Float(chance.uniform(-2, 2))])
    u, v = (random_formula(chance, depth - 1) for _ in "uv")
    return chance.choice([
        lambda: u + v, lambda: u - v, lambda: -u * v, lambda: u / (3 + v**2), lambda: u**3,
        lambda: (1 + u**2)**sp.Rational(-2, 3), lambda: 2**-sp.sin(u), lambda: sp.sqrt(1 + u**2),
        lambda: sp.atan(u) * sp.cos(v), lambda: sp.log(2 + sp.tanh(u))])()


def assert_outputs_are(formulas):
    result = atwood.simulate(drifting(outputs={f"f{i}": each for i, each in enumerate(formulas)}),
                             every=0.25)
    place = sp.Symbol("place")
    for i, formula in enumerate(formulas):
        plain = formula.subs(x.diff(t), 1).subs(x, place).subs(a, 1)
        expected = map(sp.lambdify([t, place], plain, "mpmath"), result["t"], result["x"])
        assert result[f"f{i}"] == pytest.approx(list(map(float, expected)), rel=1e-11), formula


def test_the_server_computes_what_sympy_does():
    chance = random.Random(1)
    assert_outputs_are([random_formula(chance, 3) for _ in range(40)] + [
        sp.Max(x, 0, t - 1), sp.Abs(x) * sp.sign(x - 1), sp.Heaviside(x) / x, sp.atan2(x, -a),
        sp.sec(x / 2), sp.acot(x), sp.exp(-x), (-2)**sp.Integer(3) * x**-2, -(x + 1)**2,
        sp.Piecewise((1, t <= 1), (2, t < 2), (3, True)),
        sp.Piecewise((x**2, x < -1), (3, (x > 0) & (t < 3)), (-x, True)),
        sp.Piecewise(((-x)**2.5, x < 0), (sp.log(x), x >= 0)),
        sp.Piecewise((1, (x < -1) | (x > 1)), (sp.asin(x), True)),
        sp.Piecewise((1, a >= 1), (2, True)), sp.Piecewise((1, a > 1), (2, True))])


def test_what_is_written_is_read_back_and_other_text_is_only_refused():
    chance, reader = random.Random(2), Reader([], {"a": a})
    point = {x.diff(t): 0.3, x: 0.7, a: 1.1, t: 0.2}
    for _ in range(60):
        formula = random_formula(chance, 2)
        text = Writer().write(formula)
        assert float(reader.read(text).xreplace(point)) == pytest.approx(
            float(formula.xreplace(point)), rel=1e-12)
        with pytest.raises(atwood.AtwoodError):
            cut = chance.randrange(len(text) + 1)
            reader.read(text[:cut] + chance.choice('()"[;@') + text[cut:])
    with pytest.raises(atwood.AtwoodError):
        reader.read("__import__('os').getpid()")


def test_a_piecewise_wall_returns_a_ball_with_its_speed():
    wall = sp.Piecewise((100 * x**sp.Rational(5, 2), x > 0), (0, True))
    assert atwood.simulate(drifting(potential=wall))["x'"][-1] == pytest.approx(-1, abs=1e-8)


def test_a_piecewise_step_refracts_and_a_piecewise_friction_sticks():
    step = sp.Piecewise((0, x < 0), (sp.Rational(3, 8), True))
    assert atwood.simulate(drifting(potential=step))["x'"][-1] == pytest.approx(0.5)
    friction = sp.Piecewise((-1, x.diff(t) > 0), (1, True))
    assert atwood.simulate(drifting(forces={x: friction}))["x"][-1] == pytest.approx(-1.487)


def test_a_parameter_may_lie_on_the_boundary_of_a_piece():
    force = sp.Piecewise((1, a >= 1), (0, True)) + sp.Piecewise((10, a > 1), (0, True))
    assert atwood.simulate(drifting(forces={x: force}))["x'"][-1] == pytest.approx(5)


def test_derivatives_may_be_left_unevaluated():
    result = atwood.simulate(drifting(outputs={"f": sp.Derivative(sp.sin(x), t),
                                               "h": sp.Derivative(x**3, x),
                                               "s": sp.Abs(x).diff(x)}))
    assert result["s"] == pytest.approx(np.sign(result["x"]))
    assert result["f"] == pytest.approx(np.cos(result["x"]))
    assert result["h"] == pytest.approx(3 * result["x"]**2)


def test_relations_are_constraints_and_stops():
    model = {"parameters": {m: 2, g: 10, a: 1}, "coordinates": (x, y),
             "gravity": np.array([0, -10]),
             "particles": {"bob": {"mass": m, "position": sp.Matrix([x, y])}},
             "initial": {x: 0, y: -a}, "duration": 1}
    length = sp.sqrt(x**2 + y**2)
    for relation in sp.Eq(a, length), a - length, length <= a:
        result = atwood.simulate({**model, "constraints": {"rod": relation}})
        assert result["rod"] == pytest.approx(20)
    assert atwood.simulate({**model, "constraints": [a - length]})["lambda_1"] == pytest.approx(20)
    assert atwood.simulate({**model, "stop": {"low": y < -2}})["t"][-1] == pytest.approx(0.2**0.5)


def test_a_stop_may_join_inequalities():
    for condition, end in ((x > 0) & (t > 3), 3), ((x > 0) | (t > 3), 1.987):
        assert atwood.simulate(drifting(stop={"s": condition}))["t"][-1] == pytest.approx(end)


def test_indexed_symbols_are_a_family():
    q, (i, j, n) = sp.IndexedBase("q"), sp.symbols("i j N", integer=True)
    modes = atwood.modes({
        "parameters": {n: 3}, "indices": {i: "1..N"}, "coordinates": [q[i]], "initial": {q[i]: 0},
        "define": {q[0]: 0, q[n + 1]: 0}, "kinetic": "sum_i(q_i'^2/2)",
        "potential": sp.Sum((q[j + 1] - q[j])**2 / 2, (j, 0, n))})
    assert modes.angular_frequencies == pytest.approx(2 * np.sin(np.arange(1, 4) * math.pi / 8))


@pytest.mark.parametrize("formula, cause", [
    (sp.I * x, "imaginary unit"), (sp.besselj(0, x), "no besselj"), (sp.oo, "not a finite"),
    (sp.Function("V")(x), "unknown function"), (sp.Piecewise((1, x > 0)), "no value outside"),
    (sp.Piecewise((1, sp.Eq(x, 0)), (0, True)), "not an inequality"), (a > 0, "reduced"),
    (sp.Symbol("a + 1"), "needs a name"), (sp.Symbol("φ") + sp.Symbol("phi"), "both be `phi`"),
    (units.kg * x, "mixes units"), (math.nan, "not a finite"), (1j, "expected text"),
    (sp.gamma, "expected text"), (sp.Derivative(sp.Function("V")(x), x), "Derivative")])
def test_what_cannot_be_said_is_refused_at_its_key(formula, cause):
    with pytest.raises((ValueError, TypeError), match=r"\['outputs'\]\['f'\]: .*" + cause):
        atwood.simulate(drifting(outputs={"f": formula}))


def test_the_server_names_the_keys_of_a_mistake():
    particles = {"one": {"mass": 1, "position": [x, 0]}, "two": {"mass": 1, "position": [x, k]}}
    with pytest.raises(atwood.AtwoodError, match=r"\['particles'\]\['two'\]\['position'\]\[1\]: "
                                                 "unknown name `k`"):
        atwood.modes(drifting(particles=particles))


def test_a_derivation_is_in_the_symbols_of_its_model():
    time = sp.Symbol("t", real=True)
    r, phi = sp.Function("r", positive=True)(time), sp.Function(r"\varphi")(time)
    mu = sp.Symbol("μ₀", positive=True)
    lagrangian = mu * (r.diff(time)**2 + (r * phi.diff(time))**2) * sp.Rational(3, 40) + k / r
    derived = atwood.derive({"parameters": {mu: 1, k: 2}, "coordinates": [r, phi],
                             "lagrangian": lagrangian, "initial": {r: 1, phi: 0}})
    assert sp.expand(derived.lagrangian - lagrangian) == 0
    for found, expected in zip(derived.equations, sp.euler_equations(lagrangian, [r, phi], time)):
        assert sp.expand(found.lhs - found.rhs + expected.lhs) == 0
    assert derived.momenta[phi] == derived.conserved["p_phi"] == sp.expand(
        lagrangian.diff(phi.diff(time)))
    assert (derived.coordinates, derived.parameters) == ([r, phi], {mu: 1, k: 2})


def test_a_derivation_needs_no_values():
    lagrangian = m * (a * theta.diff(t))**2 / 2 + m * g * a * sp.cos(theta)
    derived = atwood.derive({"coordinates": [theta], "lagrangian": lagrangian})
    assert sp.solve(derived.equations, theta.diff(t, 2)) == {
        theta.diff(t, 2): -g * sp.sin(theta) / a}
    assert derived.parameters == {}


def test_plain_symbols_stay_plain():
    q, rate = sp.symbols("q q_dot")
    derived = atwood.derive({"coordinates": [q], "lagrangian": rate**2 / 2 - q**4,
                             "initial": {q: 1}})
    assert derived.equations == [sp.Eq(sp.Symbol("q_ddot") + 4 * q**3, 0)]
    assert q in derived.momenta and derived.momenta[q] == derived.momenta.get(q) == rate


def test_names_that_mean_something_to_python_or_sympy_are_only_names():
    names = ["lambda", "gamma", "I", "E", "beta", "S", "N", "O", "Q", "e", "zeta", "oo", "if"]
    derived = atwood.derive({
        "parameters": dict.fromkeys(names, 1), "coordinates": ["x"], "initial": {"x": 0},
        "kinetic": "x'^2/2", "potential": "*".join(names) + "*exp(x)"})
    assert derived.potential == sp.Mul(*map(sp.Symbol, names)) * sp.exp(x)


@pytest.mark.parametrize("name", ["bowling-ball", "rocket", "tennis-racket", "kepler",
                                  "rolling-coin", "slack-string", "damped-driven-pendulum"])
def test_every_formula_of_a_derivation_is_read(name):
    derived = atwood.derive(name)
    assert sp.expand(derived.kinetic - derived.potential - derived.lagrangian) == 0
    relations = [*derived.equations, *derived.hamiltons_equations, *derived.kinematics,
                 *derived.constraints.values(), *sum(derived.frictions.values(), [])]
    assert all(each.is_Relational for each in relations)
    for each in *relations, *derived.conserved.values(), *derived.forces.values(), derived.energy:
        assert each.free_symbols <= {t, *derived.parameters}


def test_a_free_body_has_equations_for_its_spin():
    assert atwood.derive("tennis-racket").coordinates == list(dynamicsymbols("racket_w1:4"))


def test_sympy_and_pandas_are_needed_only_for_their_own_objects():
    program = """if True:
        import sys
        sys.modules.update(sympy=None, pandas=None)
        import atwood
        model = {"coordinates": ["x"], "lagrangian": "x'^2/2 - x^2/2", "initial": {"x": 1}}
        atwood.fit(model, dict(atwood.simulate(model, until=1)), "x")
        derived = atwood.derive(model)
        print(derived)
        derived.equations"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "x'' + x = 0" in ended.stdout
    assert ended.stderr.endswith("pip install sympy" + os.linesep)


@pytest.mark.parametrize("value, expected", [
    (3 * units.m, 3), (2 * units.g, 0.002), (2 * units.mg, 2e-6), (units.pound, 0.45359237),
    (3 * units.m + 2 * units.cm, 3.02), (units.m * 3 * units.kilo, 3000), (5 * units.percent, 0.05),
    (units.R, 8.314462618), (units.nautical_mile / units.hour, 6076 * 0.3048 / 3600),
    (90 * units.deg / units.minute, math.pi / 120), (2 * units.N * units.cm, 0.02)], ids=str)
def test_a_unit_is_never_taken_for_a_parameter(value, expected):
    model = drifting(parameters={m: "7 kg", g: "9.8 m/s^2", "M": value, a: value})
    found = atwood.derive(model).parameters
    assert [found[sp.Symbol("M")], found[a]] == pytest.approx([expected] * 2, rel=1e-6)


def test_a_time_may_have_a_unit():
    run = atwood.simulate(drifting(), until=units.minute / 60, every=500 * units.ms)
    assert list(run["t"]) == [0, 0.5, 1]
    with pytest.raises(TypeError, match="`until` takes a number"):
        atwood.simulate(drifting(), until=2 * units.m)


def test_a_symbol_e_is_not_eulers_number():
    e = sp.Symbol("e")
    with pytest.raises(atwood.AtwoodError, match="`e`"):
        atwood.simulate(drifting(potential=e**2 * x))
    derived = atwood.derive({"coordinates": [x], "kinetic": x.diff(t)**2, "potential": e**2 * x})
    assert derived.potential == e**2 * derived.symbol(x)


def test_a_step_has_its_own_value_at_zero():
    steps = {"low": sp.Heaviside(t, 0), "half": sp.Heaviside(t), "high": sp.Heaviside(t, 1)}
    run = atwood.simulate(drifting(outputs=steps))
    assert [list(run[name][:2]) for name in steps] == [[0, 1], [0.5, 1], [1, 1]]


def test_a_constraint_with_pythons_equality_is_explained():
    with pytest.raises(ValueError, match=r"write Eq\(left, right\)"):
        atwood.simulate(drifting(constraints=[x == a]))


def test_a_plain_symbol_for_a_rate_looks_up_results():
    q, rate = sp.symbols("q q_dot")
    model = {"coordinates": [q], "lagrangian": rate**2 / 2, "initial": {q: 0, rate: 3}}
    run = atwood.simulate(model, until=1)
    assert run[rate] == pytest.approx(3)
    assert run.plot(rate, x=q).get_ylabel().startswith("q'")
    swept = atwood.sweep(model, {q: [1, 2]}, until=1)
    assert swept.final[rate] == pytest.approx([3, 3])
    assert swept.plot(q).lines[0].get_ydata() == pytest.approx([4, 5])
