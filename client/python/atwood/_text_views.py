"""How the catalogue, derivations, grades and checks show themselves."""

import dataclasses
from typing import TYPE_CHECKING, Any, cast

from atwood import _html
from atwood._optional import data_frame
from atwood.v1 import model_pb2, simulation_pb2

if TYPE_CHECKING:
    from atwood._derivations import Derivation
    from atwood._grades import Check, Grade

_MOST_LATEX = 20_000  # MathJax takes seconds over more.

Formula = model_pb2.Formula


class Catalogue(dict[str, simulation_pb2.CatalogEntry]):
    def _repr_html_(self) -> str:
        return _html.table(["name", "title", "presets"], (
            (name, entry.title, ", ".join(entry.presets)) for name, entry in self.items()))


def _equation(left: Formula, right: Formula) -> Formula:
    if left.text == right.text or not right.text:
        return right
    return Formula(text=f"{left.text} = {right.text}", latex=f"{left.latex} = {right.latex}")


def _formulas(derived: model_pb2.Derivation) -> list[tuple[str, Formula]]:
    """Each with the heading that it goes under."""
    def named(name: str, formula: Formula, latex: str = "") -> Formula:
        return _equation(Formula(text=name, latex=latex or name), formula)

    groups = {"Lagrangian": [named("L", derived.lagrangian)],
              "Equations of motion": [each.equation for each in derived.equations]}
    if derived.from_hamiltonian:
        groups = {"Hamiltonian": [named("H", derived.hamilton.hamiltonian)],
                  "Equations of motion": [each for pair in derived.hamilton.pairs
                                          for each in (pair.velocity, pair.force)]}
    keeps_energy = derived.energy_conservation == model_pb2.CONSERVATION_CONSERVED
    groups |= {
        "Axes of bodies": list(derived.kinematics),
        "Constraints": [Formula(text=f"{each.name}: {each.relation.text}",
                                latex=rf"{each.multiplier.latex}:\quad {each.relation.latex}")
                        for each in derived.constraints],
        "While sliding": [each for friction in derived.frictions for each in friction.sliding],
        "While sticking": [each for friction in derived.frictions
                           for each in (friction.sticking, friction.limit)],
        "Conserved": [named("E", derived.energy)] * keeps_energy + [
            _equation(each.symbol, each.formula) for each in derived.conserved_momenta],
        "Effective potential": [
            named("V_eff", derived.effective_potential.potential, r"V_{\mathrm{eff}}")]}
    return [(heading, each) for heading, group in groups.items() for each in group if each.text]


class DerivationViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each formula that a notebook shows, as text and as LaTeX."""
        formulas = _formulas(cast("Derivation", self).message)
        return data_frame({"kind": [heading for heading, _ in formulas],
                           "text": [each.text for _, each in formulas],
                           "latex": [each.latex for _, each in formulas]})

    def _repr_latex_(self) -> str:
        lines, before, room, left_out = [], "", _MOST_LATEX, 0
        for heading, formula in _formulas(cast("Derivation", self).message):
            if len(formula.latex) > room:
                left_out += 1
                continue
            room -= len(formula.latex)
            if heading != before:
                lines.append(rf"&\textbf{{{heading}}}")
            lines.append(rf"&\quad {formula.latex}")
            before = heading
        if left_out:
            lines.append(rf"&\text{{and {left_out} more, too long to typeset}}")
        return r"$\displaystyle \begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}$"


class GradeViews:
    def to_pandas(self) -> Any:
        """A DataFrame of one row, so that `pandas.concat` joins many grades."""
        return data_frame({name: [getattr(self, name)]
                           for name in ("verdict", "score", "points", "max_points", "feedback")})

    def _repr_html_(self) -> str:
        grade = cast("Grade", self)
        reading = grade.reading
        facts = [("read as", _html.maths(reading.latex) if reading.latex else ""),
                 ("feedback", grade.feedback), ("notes", "\n".join(reading.notes))]
        return _html.card(
            f"{grade.verdict.capitalize()}: {grade.points:g} of {grade.max_points:g} points",
            _html.table([], [fact for fact in facts if fact[1]]))


class CheckViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each finding."""
        from atwood._grades import Finding
        findings = cast("Check", self).findings
        return data_frame({field.name: [getattr(each, field.name) for each in findings]
                           for field in dataclasses.fields(Finding)})

    def _repr_html_(self) -> str:
        check = cast("Check", self)
        header = check.header
        rows = [(each.severity, each.part, each.place,
                 "; ".join(filter(None, (each.cause, each.fix))),
                 ", ".join(f"{name} = {value}" for name, value in each.variant.items()))
                for each in (*check.errors, *check.warnings)]
        return _html.card(
            f"{header.title or 'The assignment'}: {'passed' if check.passed else 'failed'}",
            f"Parts: {header.parts}. Variants: {header.variants}. "
            f"Sample answers: {header.samples}.",
            _html.table(["", "part", "place", "finding", "first with"], rows, len(rows)),
            check.summary.budget_spent)
