"""How results show themselves: as HTML and LaTeX, in plots, as DataFrames and in motion."""

import base64
import html
import json
import math
import pickle
import re
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy
from servers import ROOT, run

import atwood
from atwood._html import with_error

MARKUP = r"</script><b id=mine> costs $5 or \(6\) $^"
SPRING = {
    "title": MARKUP,
    "parameters": {"m": "2 kg", "k": "18 N/m"},
    "coordinates": ["x"],
    "lagrangian": "m*x'^2/2 - k*x^2/2",
    "initial": {"x": "0.5 m"},
    "duration": "4 s",
    "drawing": {"bob": {"kind": "body", "at": ["x", 0], "label": "</script><!--"}},
}
SHEET = {"title": MARKUP, "model": "pendulum", "parts": {"motion": {"kind": "equations"}}}


@pytest.fixture(autouse=True)
def draw_and_close_figures():
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


def fitted():
    t = np.linspace(0, 3, 40)
    x = 0.5 * np.cos(3.1 * t) + np.random.default_rng(1).normal(0, 1e-3, 40)
    return atwood.fit(SPRING, {"t": t, "x": x}, "k,x")


RESULTS = {
    "run": (lambda: atwood.simulate(SPRING, every=1), 5, ("t (s)", "x (m)")),
    "section": (lambda: atwood.section(SPRING, "x' = 0", crossings=3), 3, ("x (m)", "x' (m/s)")),
    "sweep": (lambda: atwood.sweep(SPRING, {"m": [3, 1]}), 2, ("m (kg)", "final_x (m)")),
    "map": (lambda: atwood.sweep(SPRING, {"m": [3, 1], "k": [4, 5, 6]}), 6, ("m (kg)", "k (N/m)")),
    "modes": (lambda: atwood.modes(SPRING), 1, ("coordinate", "relative amplitude")),
    "lyapunov": (lambda: atwood.lyapunov(SPRING, every=1), 4, ("t (s)", "Lyapunov exponent (1/s)")),
    "fit": (fitted, 2, ("t (s)", "residual (m)")),
    "check": (lambda: atwood.check(SHEET), 1, None),
}


def words_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.mark.parametrize("name", RESULTS)
def test_each_result_has_a_table_a_frame_and_a_plot_with_units(name):
    make, rows, labels = RESULTS[name]
    result = make()
    shown = result._repr_html_()
    assert MARKUP in words_of(shown)
    assert "<b id" not in shown
    assert "$" not in re.sub(r'(?s)srcdoc=".*?"|<span>\$</span>', "", shown)  # None for MathJax.
    assert len(result.to_pandas()) == rows
    if labels:
        ax = np.atleast_1d(result.plot())[-1]
        assert (ax.get_xlabel(), ax.get_ylabel()) == labels


def test_a_run_has_a_panel_for_each_unit_and_takes_symbols():
    motion = atwood.simulate("swinging-atwood", until=1)
    assert [ax.get_ylabel() for ax in motion.plot()] == ["r (m)", "theta (rad)"]
    ax = motion.plot(sympy.Symbol("r"), x="theta")
    assert np.array_equal(ax.lines[0].get_xydata().T, [motion["theta"], motion["r"]])
    assert motion.to_pandas().attrs["units"]["r'"] == "m/s"
    with pytest.raises(KeyError, match="choose from t, r"):
        motion.plot("R")


def test_a_section_is_plotted_in_the_plane_that_its_surface_leaves_free():
    section = atwood.section("double-pendulum", "theta1 = 0", preset="small_swing", crossings=5)
    assert section.plot().get_xlabel() == "theta2 (rad)"


def test_a_map_puts_each_value_at_its_point_and_names_outcomes():
    sweep = atwood.sweep(SPRING, {"m": [3, 1], "k": [4, 6, 5]}, until=1)
    expected = 0.5 * np.cos(np.sqrt(np.outer([4, 5, 6], [1, 1 / 3])))
    assert np.allclose(sweep.plot("x").collections[0].get_array().ravel(), expected.ravel())
    bar = sweep.plot("outcome").figure.axes[-1]
    assert [label.get_text() for label in bar.get_yticklabels()] == ["completed"]


def test_an_axis_of_equal_ratios_is_logarithmic():
    ax = atwood.sweep(SPRING, {"m": "1:1000:4:log", "k": "1:100:4"}).plot()
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")


def test_what_round_off_decided_is_marked_and_nothing_else():
    sweep = atwood.sweep(SPRING, {"m": [1, 2, 3]})
    sweep.round_off["x"][1] = True
    assert list(sweep.plot("final_x").lines[-1].get_xdata()) == [2]
    assert sweep.plot("final_energy").get_legend() is None
    assert words_of(sweep._repr_html_()).count("1 decided by round-off") == 1


def test_a_fit_shows_values_to_the_digits_of_their_errors():
    fit = fitted()
    assert re.search(r"19\.2\d+ ± 0\.00\d\d N/m", fit._repr_html_())
    table = fit.to_pandas(residuals=True)
    assert np.allclose(table["fitted"], 0.5 * np.cos(3.1 * table["t"]), atol=2e-3)
    assert with_error(2.3320e-5, 2.44e-7, "kg") == "(2.332 ± 0.024)e-5 kg"
    assert with_error(12345.6, 270) == "12350 ± 270"
    assert with_error(-1e-9, 0.5) == "0.00 ± 0.50"


def test_a_grade_typesets_the_answer_and_quotes_it_as_text():
    grade = atwood.grade(SHEET, "motion", "l thetaddot - g sin theta = 0")
    assert r"\ddot{\theta}" in grade._repr_html_() and "Partial" in grade._repr_html_()
    assert grade.to_pandas()["score"].item() == 0.5
    assert "<img" not in atwood.grade(SHEET, "motion", "<img src=x>")._repr_html_()


def test_the_equations_of_the_whole_catalogue_can_be_typeset():
    models = atwood.models()
    assert "Loop the loop" in models._repr_html_()
    shown = [atwood.derive(name)._repr_latex_().strip("$") for name in models]
    run("node", "-e", "for (const each of JSON.parse(fs.readFileSync(0, 'utf8'))) "
        "require('katex').renderToString(each)", input=json.dumps(shown), cwd=ROOT / "client/web")
    table = atwood.derive("bead-off-sphere").to_pandas()
    assert list(table["kind"][:4]) == ["Lagrangian", *2 * ["Equations of motion"], "Constraints"]


def test_the_optional_libraries_are_optional():
    run(sys.executable, "-c", """if True:
        import sys
        sys.modules.update(matplotlib=None, pandas=None, IPython=None, sympy=None)
        import atwood
        motion = atwood.simulate("pendulum")
        assert "<iframe" in motion._repr_html_() and atwood.derive("pendulum")._repr_latex_()
        for method, package in (motion.plot, "matplotlib"), (motion.to_pandas, "pandas"):
            try:
                method()
                sys.exit("it needed nothing")
            except ImportError as error:
                assert f"pip install {package}" in str(error), error""")


def film_of(animation):
    page = html.unescape(re.search('srcdoc="(.*)"', animation._repr_html_(), re.S)[1])
    film = json.loads(re.search("const film = (.*?);</script>", page)[1])
    film["series"] = [np.frombuffer(base64.b64decode(each), "<f4") for each in film["series"]]
    return film


@pytest.mark.parametrize("stiffness, until", [(18, 4), (18, 5000), (2e12, 1e-4), (2e-12, 1e7)])
def test_an_animation_is_smooth_true_and_small_on_any_scale(stiffness, until):
    omega = math.sqrt(stiffness / 2)
    animation = atwood.simulate(SPRING, until=until, values={"k": stiffness}).animate()
    film = film_of(animation)
    interval = film["header"]["frameInterval"]
    assert omega * interval < 0.5
    assert np.allclose(film["series"][-1],
                       0.5 * np.cos(omega * interval * np.arange(film["frames"])), atol=1e-6)
    assert 1 < film["end"] / film["speed"] < 120
    assert len(animation._repr_html_()) < 50_000


def test_a_drawing_of_many_points_is_kept_small():
    assert len(atwood.simulate("rolling-disk", until=100)._repr_html_()) < 300_000


def test_a_run_can_be_animated_without_its_client():
    with atwood.Client() as client:
        motion = client.simulate(SPRING)
    assert motion.animate(until=3).end == pytest.approx(3)
    assert pickle.loads(pickle.dumps(motion)).animate().end == 4


def test_a_run_is_shown_when_there_is_nothing_to_draw_or_no_server(start_server):
    bare = atwood.simulate({key: value for key, value in SPRING.items() if key != "drawing"})
    assert "<iframe" not in bare._repr_html_()
    with pytest.raises(atwood.AtwoodError, match="`drawing`"):
        bare.animate()
    server = start_server()
    with atwood.Client(server.address) as client:
        motion = client.simulate(SPRING)
        server.kill()
        assert "There is no animation" in motion._repr_html_()


def test_the_player_paints_the_body_where_it_is(tmp_path):
    page = tmp_path / "spring.html"
    atwood.simulate(SPRING, until=math.pi / 3).animate().save(page)
    page.write_text(page.read_text() + """<script>
        const places = [0, 0.5, 1].map((share) => {
          const [slider, canvas] = ["#time", "canvas"].map((each) => document.querySelector(each));
          slider.value = share;
          slider.dispatchEvent(new Event("input"));
          const { width, height } = canvas;
          const row = canvas.getContext("2d").getImageData(0, height / 2 - 8, width, 1).data;
          const blue = [...Array(width).keys()].filter((x) => row[4 * x + 2] === 0xb2);
          return (blue[0] + blue.at(-1)) / 2 / width;
        });
        document.title = JSON.stringify(places);</script>""")
    shown = run("chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile",
                "--disable-background-networking", "--dump-dom", page.as_uri(), timeout=120)
    right, middle, left = json.loads(re.search("<title>(.*?)</title>", shown)[1])
    assert right > 0.8 and (middle, left) == pytest.approx((0.5, 1 - right), abs=0.01)


def test_the_player_has_the_labs_present_painter(tmp_path):
    run("node", ROOT / "client/web/player.mjs", tmp_path / "player.html")
    is_current = ((tmp_path / "player.html").read_bytes()
                  == (ROOT / "client/python/atwood/_player.html").read_bytes())
    assert is_current, "run `node client/web/player.mjs`, and commit what it writes"
