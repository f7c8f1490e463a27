"""Right answers for the catalogue are CORRECT in the notation of each tool that students use.

SymPy rearranges each answer at random, from a seed, and prints it. One term too many must still be
found, so a reader that dropped what it could not read would fail.
"""

import csv
import json
import random
import re

import printers
import pytest
import sympy
from servers import ROOT, run
from sympy.physics.vector import vlatex, vsprint

# The others have Hamilton's or Euler's equations, and not Lagrange's in their coordinates.
MODELS = sorted(path.stem for path in (ROOT / "core/model/catalog").glob("*.yaml")
                if not re.search("^hamiltonian:|orientation: free", path.read_text(), re.MULTILINE))
TIME = sympy.Symbol("t")
TOOLS = {
    "SymPy's str": str,
    "SymPy's latex": sympy.latex,
    "SymPy's latex, at Python's prompt": lambda formula: repr(sympy.latex(formula)),
    "SymPy's mprint": vsprint,
    "SymPy's vlatex": vlatex,
    **{printer.__name__: printer().doprint
       for printer in [printers.InputForm, printers.NotebookText, printers.TeXForm,
                       printers.MathLive, printers.MathLiveLeibniz, printers.Word]},
}


class Derivation:
    """What `atwood derive` prints for a model, as SymPy's formulas."""

    def __init__(self, model):
        sections = {section.split()[0]: section
                    for section in run("atwood", "derive", model).split("\n\n")[1:]}
        if "…" in sections["Equations"]:  # The text leaves out the middle of a long family.
            whole = json.loads(run("atwood", "derive", model, "--format", "json"))["equations"]
            sections["Equations"] = "\n".join(
                f"{each['coordinate']}: {each['equation']['text']}" for each in whole)
        self.printed = {"lagrangian": sections["Lagrangian"], "equations": sections["Equations"]}
        rows = re.findall(r"(\w+): +(.*) = (.*)", sections["Equations"])
        self.names = [name for name, _, _ in rows]
        self.coordinates = [self.parse(name) for name in self.names]
        self.residuals = [self.parse(left) - self.parse(right) for _, left, right in rows]
        laws = re.findall(r"slides: +((.*) = (.*))", sections.get("Friction", ""))
        self.printed["equations"] += "".join(f"\n{law}" for law, _, _ in laws)
        self.residuals += [self.parse(left) - self.parse(right) for _, left, right in laws]
        self.lagrangian = self.parse(re.search(r"L = (.*)", sections["Lagrangian"])[1])
        self.is_constrained = "Constraints," in sections

    def parse(self, text):
        meanings = {}

        def stand_in(match):
            name, primes = match.groups()
            if name in ["sin", "cos", "sqrt", "pi", "sign", "max"]:
                return "Max" if name == "max" else name
            meaning = sympy.Function(name)(TIME) if name in self.names else sympy.Symbol(name)
            key = f"name{len(meanings)}"
            meanings[key] = meaning.diff(TIME, len(primes))
            return key

        return sympy.sympify(re.sub(r"([A-Za-z]\w*)('*)", stand_in, text), meanings, rational=True)

    def hamiltonian(self):
        rates = sympy.Matrix([q.diff(TIME) for q in self.coordinates])
        momenta = sympy.Matrix([sympy.Function(f"p_{name}")(TIME) for name in self.names])
        gradient = sympy.Matrix([self.lagrangian]).jacobian(rates).T
        mass, at_rest = gradient.jacobian(rates), dict.fromkeys(rates, 0)
        kinetic = momenta - gradient.subs(at_rest)
        return (kinetic.dot(mass.adjugate() * kinetic) / (2 * mass.det())
                - self.lagrangian.subs(at_rest))


def right_answers(derivation, rng):
    """A list of equations, and one formula of each other kind."""
    def rearranged(formula):
        return rng.choice([sympy.expand, sympy.factor_terms, lambda same: same])(formula)

    def equation(residual):
        moved = rng.choice([0, *sympy.Add.make_args(residual)])
        return sympy.Eq(rearranged(residual - moved), -moved, evaluate=False)

    gauge = rng.choice(derivation.coordinates) * sympy.sin(rng.choice(derivation.coordinates))
    residuals = rng.sample(derivation.residuals, len(derivation.residuals))
    answers = {"lagrangian": rearranged(derivation.lagrangian + gauge.diff(TIME)),
               "equations": [equation(rng.randint(1, 3) * each) for each in residuals]}
    if not derivation.is_constrained:
        answers["hamiltonian"] = derivation.hamiltonian()
    return answers


def spoilt(answer, derivation):
    extra = sum(q**5 for q in derivation.coordinates)
    if isinstance(answer, list):
        return [*answer[:-1], sympy.Eq(answer[-1].lhs, answer[-1].rhs + extra, evaluate=False)]
    return answer + extra


def verdicts(model, cases, folder):
    parts = {part: {"kind": part} for _, part, _ in cases}
    (folder / "a.yaml").write_text(json.dumps({"model": model, "parts": parts}))
    with open(folder / "class.csv", "w", encoding="utf-8", newline="") as table:
        # A leading apostrophe marks a cell as text, so that one in the answer is kept.
        rows = [("ada", part, "'" + text) for _, part, text in cases]
        csv.writer(table).writerows([("student", "part", "answer"), *rows])
    lines = run("atwood", "grade", folder / "a.yaml", "--class", folder / "class.csv",
                "--format", "jsonl").splitlines()
    return zip(cases, map(json.loads, lines), strict=True)


@pytest.mark.parametrize("model", MODELS)
def test_every_tool_is_understood(model, tmp_path):
    derivation, rng = Derivation(model), random.Random(model)
    right = [("atwood derive", part, text) for part, text in derivation.printed.items()]
    wrong = []
    for part, answer in right_answers(derivation, rng).items():
        for tool, write in TOOLS.items():
            right.append((tool, part, write(answer)))
            wrong.append((tool, part, write(spoilt(answer, derivation))))
    matrix = sympy.Matrix(derivation.residuals)
    right += [(tool, "equations", write(matrix))
              for tool, write in TOOLS.items() if "SymPy" in tool]

    for case, grade in verdicts(model, right + wrong, tmp_path):
        expected = ["PARTIAL", "INCORRECT"] if case in wrong else ["CORRECT"]
        assert grade["verdict"].removeprefix("VERDICT_") in expected, (*case, grade["feedback"])
