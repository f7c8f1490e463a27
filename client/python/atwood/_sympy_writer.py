"""SymPy's expressions, in the notation of model files.

SymPy is imported only once one of its objects has been met.
"""

import functools
import math
import re
import sys
import unicodedata
from collections.abc import Collection
from typing import Any

from atwood._sympy_units import size_and_unit

_FUNCTIONS = {
    "Abs": "abs",
    **{name: name for name in """sin cos tan sec csc cot asin acos atan atan2 asec acsc acot sinh
        cosh tanh sech csch coth asinh acosh atanh asech acsch acoth exp log sign""".split()}}
_RELATIONS = {"==": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}

# How tightly a formula holds together. One that is looser than its place needs brackets.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, (sympy.Basic, sympy.MatrixBase))


def _plain_letter(letter: str) -> str:
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not greek:
        return letter
    name = greek[2].lower().replace("lamda", "lambda")
    return name if greek[1] == "SMALL" else name.capitalize()


def plain_name(name: str) -> str:
    r"""`theta_1'` for `\dot{\theta}_{1}`, and `omega0` for `ω₀`."""
    primes = sum(len(dots) for dots in re.findall(r"\\(d+)ot(?![a-z])", name))
    plain = re.sub(r"\\(d+ot|mathrm|mathit|text|rm)(?![a-z])|\\var(?=[a-z])", "", name)
    plain = "".join(map(_plain_letter, unicodedata.normalize("NFKC", plain.replace("′", "'"))))
    plain = re.sub(r"[\\{}]", "", re.sub(r"(^|(?<=[{_])) +", "", plain))
    if not plain.rstrip("'").isidentifier():
        raise ValueError(f"the symbol `{name}` needs a name of letters, digits and underscores")
    return plain + "'" * primes


class Writer:
    """Writes the formulas of one model. `symbols` collects the caller's own objects, by name.

    `constants` are the names of the model's parameters.
    """

    def __init__(self, constants: Collection[str] = ()) -> None:
        self.symbols: dict[str, Any] = {}
        self._constants = constants
        self._drives_motion = True

    def write(self, formula: Any, drives_motion: bool = True) -> str:
        """Raises ValueError for what a model file cannot say."""
        self._drives_motion = drives_motion
        formula = _as_real(formula)
        if formula.is_Relational and formula.rel_op in _RELATIONS:
            return (f"{self._text(formula.lhs, _SUM)} {_RELATIONS[formula.rel_op]} "
                    f"{self._text(formula.rhs, _SUM)}")
        if type(formula).__name__ == "And":
            return " and ".join(self.write(each, drives_motion) for each in formula.args)
        if measure := size_and_unit(formula):
            return f"{measure[0]!r} {measure[1]}".strip()
        return self._text(formula, _SUM)

    def _text(self, formula: Any, needed: int) -> str:
        text, binding = self._bare(formula)
        return text if binding >= needed else f"({text})"

    def _bare(self, formula: Any) -> tuple[str, int]:
        import sympy
        from sympy.core.function import AppliedUndef

        kind, parts = type(formula).__name__, formula.args
        if formula.is_Number or formula.is_NumberSymbol:
            return _number(formula)
        if isinstance(formula, sympy.Indexed):
            subscripts = "".join("_" + self._text(index, _ATOM) for index in formula.indices)
            return self._name(str(formula.base) + subscripts, formula, is_plain=True), _ATOM
        if isinstance(formula, (sympy.Symbol, sympy.Idx)):
            return self._name(formula.name, formula), _ATOM
        if isinstance(formula, AppliedUndef):
            if len(parts) != 1 or not parts[0].is_Symbol or parts[0].name != "t":
                raise ValueError(f"`{formula}` is an unknown function; a coordinate must be a "
                                 "function of the symbol `t` alone, and any other needs a formula")
            self._name("t", parts[0])
            return self._name(kind, formula), _ATOM
        if formula.is_Add:
            terms = [self._text(term, _SUM) for term in parts]
            return terms[0] + "".join(" - " + term[1:] if term.startswith("-") else " + " + term
                                      for term in terms[1:]), _SUM
        if formula.is_Mul or (formula.is_Pow and _is_divisor(formula)):
            return self._product(formula)
        if formula.is_Pow:
            if formula.exp is sympy.S.Half:
                return f"sqrt({self._text(formula.base, _SUM)})", _ATOM
            base = self._text(formula.base, _ATOM)
            if base == "e" and base not in self._constants:  # Or it would be Euler's number.
                base = "(1*e)"
            return f"{base}^{self._text(formula.exp, _ATOM)}", _POWER
        if kind == "log" and len(parts) == 2:
            return self._bare(sympy.log(parts[0]) / sympy.log(parts[1]))
        if kind in _FUNCTIONS:
            inside = ", ".join(self._text(part, _SUM) for part in parts)
            return f"{_FUNCTIONS[kind]}({inside})", _ATOM
        if kind in ("Min", "Max"):
            return functools.reduce(lambda left, right: f"{kind.lower()}({left}, {right})",
                                    [self._text(part, _SUM) for part in parts]), _ATOM
        if kind == "UnevaluatedExpr":
            return self._bare(parts[0])
        if kind == "Heaviside" and parts[1:] in ((0,), (1,)):  # Its value at zero.
            return self._step((sympy.Ge if parts[1] else sympy.Gt)(
                parts[0], 0, evaluate=False)), _ATOM
        if kind == "Heaviside":
            return self._bare((1 + sympy.sign(parts[0], evaluate=False)) / 2)
        if kind == "Piecewise":
            return self._pieces(formula), _SUM
        if kind == "Derivative" and all(str(each) == "t" for each in formula.variables):
            inside = self._text(formula.expr, _SUM)
            primes = "'" * len(formula.variables)
            return (inside if inside.isidentifier() else f"({inside})") + primes, _ATOM
        if kind == "Sum":
            text = self._text(formula.function, _SUM)
            for limits in formula.limits:
                index, first, last = (self._text(each, _SUM) for each in limits)
                text = f"sum({index} = {first}..{last}, {text})"
            return text, _ATOM
        if kind in ("Derivative", "Integral", "Subs", "Product"):
            done = _as_real(formula.doit())
            if not done.has(type(formula)) or (kind == "Derivative" and done != formula):
                return self._bare(done)
        raise ValueError(_refusal(formula))

    def _name(self, name: str, symbol: Any, is_plain: bool = False) -> str:
        plain = name if is_plain else plain_name(name)
        known = self.symbols.setdefault(plain, symbol)
        if not is_plain and known != symbol and (known.name != name or symbol.is_Dummy):
            raise ValueError(f"the symbols `{known}` and `{symbol}` would both be `{plain}`; "
                             "rename one")
        if symbol.is_Function:  # It says more than a bare symbol of the same name.
            self.symbols[plain] = symbol
        return plain

    def _product(self, formula: Any) -> tuple[str, int]:
        import sympy

        above, below, is_negative = [], [], False
        for factor in sympy.Mul.make_args(formula):
            if factor.is_Number and factor.is_negative:
                factor, is_negative = -factor, not is_negative
            if factor.is_Rational:
                above += [str(factor.p)] if factor.p != 1 else []
                below += [str(factor.q)] if factor.q != 1 else []
            elif factor.is_Pow and _is_divisor(factor):
                divisor = factor.base if factor.exp == -1 else sympy.Pow(
                    factor.base, -factor.exp, evaluate=False)
                below.append(self._text(divisor, _POWER))
            else:
                above.append(self._text(factor, _POWER))
        text = "*".join(above) or "1"
        if below:
            text += "/" + (below[0] if len(below) == 1 else f"({'*'.join(below)})")
        return ("-" + text, _SUM) if is_negative else (text, _PRODUCT)

    def _pieces(self, formula: Any) -> str:
        """Each piece times a step, which is 1 where that piece applies and 0 elsewhere."""
        import sympy

        if formula.args[-1].cond is not sympy.true:
            covered = sympy.Or(*(piece.cond for piece in formula.args))
            if sympy.simplify(covered) is not sympy.true:
                raise ValueError(f"`{formula}` has no value outside its conditions; end it with "
                                 "(value, True)")
        text = self._text(_real_everywhere(formula.args[-1].expr), _SUM)
        for value, condition in reversed(formula.args[:-1]):
            step = self._step(condition)
            terms = [] if value == 0 else [f"{step}*{self._text(_real_everywhere(value), _POWER)}"]
            text = " + ".join(terms + ([] if text == "0" else [f"(1 - {step})*({text})"])) or "0"
        return text

    def _step(self, condition: Any) -> str:
        kind = type(condition).__name__
        if kind == "And":
            return f"({'*'.join(map(self._step, condition.args))})"
        if kind == "Or":
            return f"(1 - {'*'.join(f'(1 - {self._step(each)})' for each in condition.args)})"
        if kind in ("Not", "ITE") and condition.to_nnf() != condition:
            return self._step(condition.to_nnf())
        if not hasattr(condition, "gts"):
            raise ValueError(f"the condition `{condition}` of a Piecewise is not an inequality")
        excess = condition.gts - condition.lts
        sign = f"sign({self._text(excess, _SUM)})"
        # A motion needs the plain step, on which it can stick or refract. But a frame or a
        # parameter may lie exactly on the boundary, where < and <= differ.
        if not self._drives_motion or all(plain_name(each.name) in self._constants
                                          for each in excess.free_symbols):
            return f"min(1, 1 + {sign})" if "=" in condition.rel_op else f"max(0, {sign})"
        return f"((1 + {sign})/2)"


def _as_real(formula: Any) -> Any:
    """Everything in a model is real, but SymPy differentiates Abs(x) as if x might not be."""
    import sympy

    if not formula.has(sympy.re, sympy.im, sympy.conjugate) or formula.has(sympy.I):
        return formula
    return formula.replace(
        lambda part: isinstance(part, (sympy.re, sympy.im, sympy.conjugate)),
        lambda part: sympy.S.Zero if isinstance(part, sympy.im) else part.args[0]).replace(
        lambda part: part.is_Derivative, lambda part: part.doit())


def as_one_inequality(condition: Any) -> Any:
    """Inequalities that are joined by & and |, as one. Anything else is left as it is."""
    import sympy

    def excess(part: Any) -> Any:
        if isinstance(part, (sympy.And, sympy.Or)):
            extreme = sympy.Min if isinstance(part, sympy.And) else sympy.Max
            return extreme(*map(excess, part.args), evaluate=False)
        if not hasattr(part, "gts"):
            raise ValueError(f"the condition `{part}` is not an inequality")
        return part.gts - part.lts

    if not isinstance(condition, (sympy.And, sympy.Or)):
        return condition
    return sympy.Gt(excess(condition), 0, evaluate=False)


def _is_divisor(power: Any) -> bool:
    return bool(power.exp.is_Number and power.exp.is_negative)


def _number(number: Any) -> tuple[str, int]:
    import sympy

    if number is sympy.pi or number is sympy.E:
        return "pi" if number is sympy.pi else "exp(1)", _ATOM
    if not math.isfinite(number):
        raise ValueError(f"`{number}` is not a finite number")
    text = str(number) if number.is_Rational else repr(float(number))
    return text, _SUM if text.startswith("-") else _PRODUCT if "/" in text else _ATOM


def _real_everywhere(piece: Any) -> Any:
    """The same where it is real. A piece is computed outside its range too, and 0 × NaN is NaN."""
    import sympy

    def extended(part: Any) -> Any:
        inside, *rest = part.args
        if isinstance(part, (sympy.asin, sympy.acos)):
            inside = sympy.Max(-1, sympy.Min(1, inside, evaluate=False), evaluate=False)
        elif not inside.is_number:
            inside = sympy.Abs(inside, evaluate=False)
        return part.func(inside, *rest, evaluate=False)

    return piece.replace(
        lambda part: isinstance(part, (sympy.log, sympy.asin, sympy.acos))
        or (part.is_Pow and not (part.exp.is_Number and float(part.exp).is_integer())), extended)


def _refusal(formula: Any) -> str:
    kind = type(formula).__name__
    if kind == "ImaginaryUnit" or formula.has(sys.modules["sympy"].I):
        return "SymPy's `I` is the imaginary unit; for a moment of inertia, use Symbol('I')"
    if kind in ("BooleanTrue", "BooleanFalse"):
        return (f"SymPy has reduced this relation to {formula}, by its symbols' assumptions; "
                "make it with evaluate=False")
    return (f"a model cannot have `{formula}`: its formulas have arithmetic, the elementary "
            f"functions, Abs, sign, Min, Max, Heaviside and Piecewise, but no {kind}")


def key_of(name: Any) -> Any:
    """The name of a SymPy symbol, or of its derivative. Anything else is left as it is."""
    return Writer().write(name) if is_sympy(name) else name


def key_among(name: Any, known: Collection[str]) -> Any:
    """As `key_of`, but `x_dot` and `xdot` are the rate `x'` if only that is `known`."""
    key = key_of(name)
    if not isinstance(key, str) or key in known:
        return key
    rate = re.sub(r"_?dot$", "'", key)
    return rate if rate in known else key
