"""Values with the units of `sympy.physics.units`, in the notation of model files."""

import sys
from typing import Any

_BASE_UNITS = ("kilogram", "meter", "second", "ampere", "kelvin", "mole")
# These say more than their dimension does. All are written in full, since a model may have a
# parameter `m` or `g`.
_KEPT_UNITS = (*_BASE_UNITS, "radian", "degree", "percent", "hertz", "newton", "joule", "watt")


def _converted(unit: Any, units: Any) -> Any:
    """A unit, prefix or constant of the module `units`, in terms of the units that are kept."""
    if not isinstance(unit, units.Quantity):
        return unit.scale_factor
    if str(unit.name) in _KEPT_UNITS:
        return unit
    if unit == units.angular_mil:
        return unit.scale_factor * units.radian
    if unit == units.steradian or unit.dimension in (1, units.Dimension(1)):
        return unit.scale_factor
    return units.convert_to(unit, [getattr(units, name) for name in _BASE_UNITS])


def size_and_unit(value: Any) -> tuple[float, str] | None:
    """None if `value` has no unit."""
    units = sys.modules.get("sympy.physics.units")
    if units is None or not hasattr(value, "as_independent") or not value.has(units.Quantity):
        return None
    plain = value.xreplace({unit: _converted(unit, units)
                            for unit in value.atoms(units.Quantity, units.prefixes.Prefix)})
    size, unit = plain.as_independent(units.Quantity, as_Add=False)
    powers = {} if unit == 1 else unit.as_powers_dict()
    if not size.is_number or not all(isinstance(base, units.Quantity) for base in powers):
        raise ValueError(f"`{value}` mixes units with a formula; give the units to parameters")
    return float(size), " ".join(
        str(base.name) + ("" if power == 1 else f"^{power}" if power.is_Integer else f"^({power})")
        for base, power in powers.items())
