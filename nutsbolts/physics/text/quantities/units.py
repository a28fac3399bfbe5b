"""Units as people write them, read into pint's spellings."""

import re
from typing import NamedTuple

_MAX_FACTORS = 6
_AS_PINT_HAS_THEM = (
    "m km cm mm μm nm pm fm kg g mg μg s ms μs ns min h N kN MN mN μN J kJ MJ GJ TJ mJ μJ W kW MW GW mW "
    "Pa kPa MPa GPa Hz kHz MHz rad rev ft mi yd lbf hp cal kcal eV keV MeV GeV L mL atm psi u oz Btu"
)
_ABBREVIATIONS = {unit: unit for unit in _AS_PINT_HAS_THEM.split()} | {
    "Kg": "kg", "KG": "kg", "kgs": "kg", "gm": "g", "Km": "km", "KN": "kN", "KJ": "kJ", "KW": "kW",
    "kw": "kW", "hr": "h", "hrs": "h", "mins": "min", "d": "day", "y": "year", "yr": "year", "yrs": "year",
    "in": "inch", "ins": "inch", "um": "μm", "Mg": "Mg", "kip": "kip", "ksi": "ksi",
    "lb": "lbf", "lbs": "lbf", "lbm": "lb", "t": "metric_ton", "Cal": "kcal", "ml": "mL", "gal": "gallon",
    "AU": "astronomical_unit", "au": "astronomical_unit", "ly": "light_year", "amu": "u", "HP": "hp",
    "°": "degree", "%": "percent", "gs": "g_0", "g's": "g_0", "dyn": "dyne", "kgf": "kgf", "Å": "angstrom",
    "mph": "mi/h", "kph": "km/h", "kmph": "km/h", "rpm": "rev/min", "RPM": "rev/min", "rps": "rev/s",
    "kWh": "kW*h", "Wh": "W*h", "Calorie": "kcal", "Calories": "kcal", "r.p.m": "rev/min", "m.p.h": "mi/h",
}  # fmt: skip
_PREFIXES = {
    "": "",
    "kilo": "k",
    "centi": "c",
    "milli": "m",
    "micro": "μ",
    "nano": "n",
    "mega": "M",
    "giga": "G",
}
_METRIC = {
    "meter": "m", "metre": "m", "gram": "g", "second": "s", "newton": "N", "joule": "J", "watt": "W",
    "pascal": "Pa", "hertz": "Hz", "liter": "L", "litre": "L", "calorie": "cal",
}  # fmt: skip
_WORDS_AS_PINT_HAS_THEM = "day week month year inch slug knot ton gallon dyne erg acre degree rad"
_WORDS = {
    **{prefix + word: short + unit for prefix, short in _PREFIXES.items() for word, unit in _METRIC.items()},
    **{word: word for word in _WORDS_AS_PINT_HAS_THEM.split()},
    **dict.fromkeys(("rev", "revolution", "rotation", "turn"), "rev"),
    "sec": "s", "minute": "min", "hour": "h", "foot": "ft", "feet": "ft", "inches": "inch", "yard": "yd",
    "mile": "mi", "nautical mile": "nautical_mile", "pound": "lbf", "ounce": "oz", "tonne": "metric_ton",
    "metric ton": "metric_ton", "metric tonne": "metric_ton", "horsepower": "hp", "radian": "rad",
    "deg": "degree", "percent": "percent", "per cent": "percent", "light year": "light_year", "kilo": "kg",
    "food calorie": "kcal", "astronomical unit": "astronomical_unit", "electron volt": "eV", "micron": "μm",
    "lb mass": "lb", "pound mass": "lb", "pound force": "lbf", "atmosphere": "atm", "century": "century",
    "megaton": "megaton_TNT", "kiloton": "kiloton_TNT", "atomic mass unit": "u",
}  # fmt: skip
_PRODUCTS = {
    "kg": "m cm", "g": "cm m", "N": "m cm mm s", "kN": "m s", "m": "s", "J": "s", "kW": "h", "W": "h s",
    "ft": "lbf", "lbf": "ft inch s", "slug": "ft", "Pa": "s",
}  # fmt: skip
"""The units that multiply when only a space or a hyphen parts them."""
_GLUED = re.compile(r"(kg|km|cm|rad|ft|N|J)?(m)?(s|h|kg)?")

_PHRASES = "|".join(word.replace(" ", "[ -]") + "s?" for word in _WORDS if " " in word)
_FACTOR = re.compile(
    r"(?:(?P<shape>square|cubic) |complete |full )?"
    rf"(?P<name>(?i:{_PHRASES})|g's|r\.p\.m|m\.p\.h|[A-Za-zμÅ]{{1,16}}(?!\u0302)|%|°(?! ?[CF]\b))"
    r"(?:(?<=[°%])|(?![A-Za-z_α-ω](?!\u0302)))"
    r"(?:(?:\^|(?<=[ms])(?=-?[123](?!\.?\d)))(?P<power>-?[1-4])(?!\d)| (?P<powered>squared|cubed))?"
)
_POWERS = {"square": 2, "squared": 2, "cubic": 3, "cubed": 3}
_JOINT = re.compile(r"(?P<over>/\(?| per | an? (?=second|minute|hour|day|year))|(?P<times>[·*])|[ .-]")


class Unit(NamedTuple):
    spelling: str
    end: int


def read_unit(plain: str, start: int) -> Unit | None:
    """The longest unit that begins at an offset.

    >>> read_unit("kg-m^2 about", 0), read_unit("ms^-2", 0).spelling, read_unit("miles per hour", 0).spelling
    (Unit(spelling='kg*m^2', end=6), 'm/s^2', 'mi/h')
    """
    factors, end = _factors(plain, start)
    sign = 1
    while factors and len(factors) < _MAX_FACTORS and (joint := _JOINT.match(plain, end)):
        more, further = _factors(plain, joint.end())
        if not more or not (joint["over"] or joint["times"] or _multiplies(factors[-1], more[0])):
            break
        sign = -1 if joint["over"] else sign
        factors += [(unit, sign * power) for unit, power in more]
        end = further
    if "/(" in plain[start:end] and plain.startswith(")", end):
        end += 1
    return Unit(_spelt(factors), end) if factors else None


def _multiplies(left: tuple[str, int], right: tuple[str, int]) -> bool:
    return right[1] < 0 or right[0] in _PRODUCTS.get(left[0], "").split()


def _factors(plain: str, start: int) -> tuple[list[tuple[str, int]], int]:
    """The units of one word, with their powers, and where it ends."""
    if not (match := _FACTOR.match(plain, start)):
        return [], start
    name, word = match["name"], match["name"].lower().replace("-", " ")
    power = int(match["power"] or _POWERS.get(match["shape"] or match["powered"], 1))
    unit = _ABBREVIATIONS.get(name) or _WORDS.get(word) or _WORDS.get(word.removesuffix("s"))
    if unit and not (name == "ms" and power < 0):
        if "/" in unit or "*" in unit:
            first, operator, second = re.split("([*/])", unit)
            return [(first, power), (second, power if operator == "*" else -power)], match.end()
        return [(unit, power)], match.end()
    if glued := _GLUED.fullmatch(name):
        *firsts, last = filter(None, glued.groups())
        return [*((first, 1) for first in firsts), (last, power)], match.end()
    return [], start


def _spelt(factors: list[tuple[str, int]]) -> str:
    powers: dict[tuple[str, bool], int] = {}
    for unit, power in factors:
        powers[unit, power > 0] = powers.get((unit, power > 0), 0) + abs(power)
    terms = [
        (unit if power == 1 else f"{unit}^{min(power, 9)}", above) for (unit, above), power in powers.items()
    ]
    return "/".join(
        ["*".join(t for t, above in terms if above) or "1", *(t for t, above in terms if not above)]
    )
