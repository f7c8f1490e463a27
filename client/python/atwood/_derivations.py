"""A model's derived formulas, as SymPy's expressions."""

import functools
import re
from collections.abc import Collection, Mapping
from typing import Any

import grpc

from atwood._errors import AtwoodError, warn
from atwood._results import ByName
from atwood._sympy_reader import Reader
from atwood._sympy_writer import key_of
from atwood._text_views import DerivationViews
from atwood.v1 import model_pb2, simulation_pb2

Expression = Any  # One of SymPy's, which need not be installed.


class Derivation(DerivationViews):
    """A model's equations, in the caller's own symbols if the model was written with any.

    Otherwise a parameter is `Symbol(name)`, and whatever moves is `dynamicsymbols(name)`. What the
    model does not have is None. `message` has each formula as text and LaTeX, and needs no SymPy.
    """

    def __init__(self, described: simulation_pb2.DescribeModelResponse,
                 symbols: Mapping[str, Any], stand_ins: Collection[str]) -> None:
        if described.derivation_withheld:
            raise AtwoodError("this server keeps derived equations from you",
                              grpc.StatusCode.PERMISSION_DENIED)
        self.message: model_pb2.Derivation = described.derivation
        self.title = described.title
        self.energy_conserved = self.message.energy_conservation == model_pb2.CONSERVATION_CONSERVED
        self._values = {each.name: each.value for each in described.parameters}
        self._own = dict(symbols)
        self._stand_ins = stand_ins
        for notice in self.message.notices:
            warn(notice)

    @property
    def _reader(self) -> Reader:
        return Reader(self._values, self._own)

    def _read(self, formula: model_pb2.Formula) -> Expression:
        return self._reader.read(formula.text) if formula.text else None

    def symbol(self, name: Any) -> Expression:
        """What stands in the formulas for a name, such as "g", "theta''" or "p_theta"."""
        return self._reader.symbol(key_of(name))

    @property
    def coordinates(self) -> list[Expression]:
        """What each of `equations` is for. Of a free body, that is its angular velocity."""
        def name(each: model_pb2.EquationOfMotion) -> str:
            spin = re.sub(r"_([123])$", r"_w\1", each.coordinate)
            return spin if spin + "'" in each.equation.text else each.coordinate

        return [self.symbol(name(each)) for each in self.message.equations]

    @property
    def parameters(self) -> dict[Expression, float]:
        """The value of each parameter that was given one, by symbol, for `subs`."""
        return {self.symbol(name): value for name, value in self._values.items()
                if name not in self._stand_ins}

    @functools.cached_property
    def lagrangian(self) -> Expression:
        return self._read(self.message.lagrangian)

    @functools.cached_property
    def kinetic(self) -> Expression:
        return self._read(self.message.kinetic)

    @functools.cached_property
    def potential(self) -> Expression:
        return self._read(self.message.potential)

    @functools.cached_property
    def energy(self) -> Expression:
        return self._read(self.message.energy)

    @functools.cached_property
    def equations(self) -> list[Expression]:
        """An `Eq` for each coordinate: Lagrange's, or Hamilton's if the model gives H."""
        return [self._read(each.equation) for each in self.message.equations]

    @functools.cached_property
    def momenta(self) -> ByName[Expression]:
        """∂L/∂q', by coordinate."""
        return ByName(
            (each.coordinate, self._read(each.momentum)) for each in self.message.equations)

    @functools.cached_property
    def forces(self) -> ByName[Expression]:
        """The generalised forces by coordinate, without those of constraints and frictions."""
        return ByName((each.coordinate, self._read(each.force)) for each in self.message.equations)

    @functools.cached_property
    def constraints(self) -> ByName[Expression]:
        """Each relation, by the name of its force."""
        return ByName((each.name, self._read(each.relation)) for each in self.message.constraints)

    @functools.cached_property
    def frictions(self) -> ByName[list[Expression]]:
        """The equations for each friction's force while it slides."""
        return ByName((each.name, list(map(self._read, each.sliding)))
                      for each in self.message.frictions)

    @functools.cached_property
    def kinematics(self) -> list[Expression]:
        """How the axes of free bodies turn."""
        return list(map(self._read, self.message.kinematics))

    @functools.cached_property
    def hamiltonian(self) -> Expression:
        """In q and p, unless `message.hamilton.implicit_reason` says why it is in q and q'."""
        return self._read(self.message.hamilton.hamiltonian)

    @functools.cached_property
    def hamiltons_equations(self) -> list[Expression]:
        """Those for the coordinates, and then those for the momenta."""
        pairs = self.message.hamilton.pairs
        formulas = [pair.velocity for pair in pairs] + [pair.force for pair in pairs]
        return [self._read(formula) for formula in formulas if formula.text]

    @functools.cached_property
    def conserved(self) -> ByName[Expression]:
        """The "energy" if it is conserved, and the momenta that are, such as "p_phi" and "L_z"."""
        found = ByName([("energy", self.energy)] if self.energy_conserved else [])
        found.update((each.symbol.text, self._read(each.formula))
                     for each in self.message.conserved_momenta)
        return found

    @functools.cached_property
    def effective_potential(self) -> Expression:
        return self._read(self.message.effective_potential.potential)

    def __repr__(self) -> str:
        lines = [f"L = {self.message.lagrangian.text}"] if self.message.lagrangian.text else []
        if self.message.from_hamiltonian:
            lines.append(f"H = {self.message.hamilton.hamiltonian.text}")
            lines += [pair.velocity.text for pair in self.message.hamilton.pairs]
        lines += [each.equation.text for each in self.message.equations]
        return "\n".join(lines + [each.relation.text for each in self.message.constraints])
