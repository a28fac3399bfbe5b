"""Numbers written in digits."""

import math
import re

SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}

_DECIMAL = r"(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,6}|(?: \d00){1,6})(?!\d)|\d{1,24})(?:\.\d{1,24})?|\.\d{1,24}"
NUMERAL = re.compile(
    r"(?P<sign>[-+])?(?=\.?[\dπ])"
    r"(?:10\^(?P<power>-?\d\d?)"
    r"|(?:(?P<whole>\d{1,4})[ -])?(?P<above>\d{1,3})/(?P<below>[1-9]\d{0,3})(?!\.\d)"
    rf"|(?P<decimal>{_DECIMAL})(?:(?:×10\^|[eE])(?P<exponent>[-+]?\d\d?))?)?(?!\d)"
    r"(?P<pi> ?π(?:/(?P<share>[1-9]\d?))?)?"
    rf"(?: (?P<scale>{'|'.join(SCALES)})\b)?(?<=[\dπa-z])"
)


def value_of(numeral: re.Match[str]) -> float:
    """The value of a match of NUMERAL.

    >>> [value_of(NUMERAL.match(text)) for text in ("-3.0×10^3", "10,000", "2 1/2", "2 million")]
    [-3000.0, 10000.0, 2.5, 2000000.0]
    """
    if numeral["above"]:
        value = int(numeral["whole"] or 0) + int(numeral["above"]) / int(numeral["below"])
    else:
        digits = re.sub("[ ,]", "", numeral["decimal"] or "1")
        value = float(f"{digits}e{numeral['exponent'] or numeral['power'] or 0}")
    if numeral["pi"]:
        value *= math.pi / int(numeral["share"] or 1)
    return value * SCALES.get(numeral["scale"], 1) * (-1 if numeral["sign"] == "-" else 1)
