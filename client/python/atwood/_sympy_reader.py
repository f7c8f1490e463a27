"""The formulas that a server writes, as SymPy's expressions. No text is ever evaluated."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from atwood._errors import AtwoodError
from atwood._optional import library

_TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?|[^\W\d]\w*'*|[<>]=|\S")
_FUNCTIONS = {
    "abs": "Abs", "min": "Min", "max": "Max",
    **{name: name for name in """sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
        exp log sqrt sign""".split()}}
_RELATIONS = {"=": "Eq", "<=": "Le", ">=": "Ge", "<": "Lt", ">": "Gt"}
# The ways in which a plain symbol is named as a rate, and as an acceleration.
_RATE_ENDINGS = (("dot", "ddot"), ("_dot", "_ddot"), ("'", "''"))


class Reader:
    """Reads the formulas of one model.

    The names in `own` stand for those objects. Other `constants` become symbols, and the rest
    functions of time, as from `dynamicsymbols`.
    """

    def __init__(self, constants: Collection[str], own: Mapping[str, Any]) -> None:
        self._sympy = library("sympy", "a formula as an expression")
        self._constants = constants
        self._own = own
        self._time = own.get("t", self._sympy.Symbol("t"))

    def symbol(self, name: str) -> Any:
        stem = name.rstrip("'")
        order = len(name) - len(stem)
        if stem in self._own:
            base = self._own[stem]
        elif stem == "t" or stem in self._constants:
            base = self._sympy.Symbol(stem)
        else:
            base = self._sympy.Function(stem)(self._time)
        if order == 0 or base.has(self._time):
            return base.diff(self._time, order) if order else base
        # The caller's coordinate is a plain symbol, so its rates are too.
        endings = next((each for each in _RATE_ENDINGS if stem + each[0] in self._own),
                       _RATE_ENDINGS[0])
        spelled = stem + endings[order - 1]
        return self._own.get(spelled, self._sympy.Symbol(spelled))

    def read(self, text: str) -> Any:
        """An expression, an equation or an inequality."""
        if "…" in text:
            raise AtwoodError("this formula is too long for the server to write out")
        tokens = ["", *reversed(_TOKEN.findall(text))]
        try:
            formula = self._sum(tokens)
            if tokens[-1] in _RELATIONS:
                relation = getattr(self._sympy, _RELATIONS[tokens.pop()])
                formula = relation(formula, self._sum(tokens), evaluate=False)
            _expect(tokens, "")
        except (ValueError, TypeError, IndexError, RecursionError) as error:
            raise AtwoodError(f"cannot read the server's formula {text[:200]!r}: {error}") from None
        return formula

    # Each of these takes its tokens from the end of the list.

    def _sum(self, tokens: list[str]) -> Any:
        terms = [self._product(tokens)]
        while tokens[-1] in ("+", "-"):
            terms.append(self._product(tokens) if tokens.pop() == "+" else -self._product(tokens))
        return self._sympy.Add(*terms)

    def _product(self, tokens: list[str]) -> Any:
        factors = [self._power(tokens)]
        while tokens[-1] in ("*", "/"):
            factors.append(self._power(tokens) if tokens.pop() == "*" else 1 / self._power(tokens))
        return self._sympy.Mul(*factors)

    def _power(self, tokens: list[str]) -> Any:
        if _take(tokens, "-"):
            return -self._power(tokens)
        base = self._atom(tokens)
        return base ** self._power(tokens) if _take(tokens, "^") else base

    def _atom(self, tokens: list[str]) -> Any:
        token = tokens.pop()
        if token == "(":
            inside = self._sum(tokens)
            _expect(tokens, ")")
            return inside
        if token[:1].isdecimal():
            return self._number(token)
        if token in _FUNCTIONS and _take(tokens, "("):
            arguments = [self._sum(tokens)]
            if _take(tokens, ","):
                arguments.append(self._sum(tokens))
            _expect(tokens, ")")
            return getattr(self._sympy, _FUNCTIONS[token])(*arguments)
        if not token.rstrip("'").isidentifier():
            raise ValueError(f"unexpected {token or 'end'}")
        return self._sympy.pi if token == "pi" else self.symbol(token)

    def _number(self, token: str) -> Any:
        """The server writes 3/40 as 0.075, so short decimals are exact. Each is the same double."""
        _, digits, exponent = Decimal(token).as_tuple()
        if token.isdecimal() or (len(digits) <= 6 and abs(int(exponent)) <= 6):
            return self._sympy.Rational(*Decimal(token).as_integer_ratio())
        return self._sympy.Float(float(token))


def _take(tokens: list[str], token: str) -> bool:
    return tokens[-1] == token and tokens.pop() == token


def _expect(tokens: list[str], token: str) -> None:
    if not _take(tokens, token):
        raise ValueError(f"unexpected {tokens[-1] or 'end'}")
