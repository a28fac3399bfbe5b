"""Amounts that are given as symbols."""

import re

from nutsbolts.physics.language.statements import Symbol
from nutsbolts.physics.text.quantities.in_digits import with_units
from nutsbolts.physics.text.quantities.mention import NAME, Mention, before, in_formula, subscripted

_TERM = re.compile(
    r"(?<![\w'.°/^·-])(?P<sign>-)?"
    r"(?:\(?(?P<times>\d{1,4}(?:\.\d{1,6})?)(?:/(?P<per>[1-9]\d?))?(?:(?<=/\d)\))? ?)?"
    rf"(?P<name>{NAME})(?:/(?P<over>[1-9]\d?))?(?![\w\u0302]|\.[a-z\d]|-[a-z]{{2}})"
)
_MEASURE = re.compile(
    r"\b(?:mass|weight|speed|velocit(?:y|ie)|acceleration|force|tension|length|height|distance|displacement"
    r"|radi(?:us|i)|diameter|width|depth|altitude|angle|time|interval|period|frequenc(?:y|ie)|constant|stiffness"
    r"|coefficient|friction|energ(?:y|ie)|work|power|moment(?:um|a)|impulse|torque|inertia|amplitude"
    r"|densit(?:y|ie)|area|volume|magnitude|amount|separation|extension|compression|rate|thrust|gravity|side"
    r"|range|inclination)"
    rf"(?:e?s)?,?(?: (?:of|is|are|be|was|equal to|equals))? \(?(?:[\d./]{{0,5}}{NAME},? (?:and )?){{0,3}}$",
    re.IGNORECASE,
)
_LINK = re.compile(r"(?:\b(?:of|at|to|by|is|with|from|through|after|and|for|than)|=) $")
_WORDS = "a", "A", "I"
_AFTER_A_SYMBOL = re.compile(
    r"[.,;?)]|$| (?:is|and|to|in|on|at|of|for|when|up|down|(?:up|down)wards?"
    r"|along|about|that|as|the|with)\b"
)
_NOT_GIVEN = re.compile(r" [=≈] [-+(<]{0,2}\.?\d| (?:axis|axes|direction|component|coordinate|plane)|- ")
_LABELS = "ABCDOPQXYZ"


def symbols(plain: str) -> list[Mention]:
    """Letters that follow the name of a measure, and those that can be nothing but amounts.

    >>> [str(found.amount) for found in symbols("Block A of mass 2M falls a height h from P at v_0/2.")]
    ['2*M', 'h', '0.5*v_0']
    """
    in_units = {place for mention in with_units(plain) for place in range(mention.start, mention.end)}
    terms = [term for term in _TERM.finditer(plain) if _is_free(plain, term)]
    declared = {
        term["name"] for term in terms if term.start("name") not in in_units and _is_declared(plain, term)
    }
    found = []
    for term in terms:
        if term.start("name") in in_units:
            is_symbol = _is_no_unit(plain, term, declared)
        else:
            is_symbol = _is_declared(plain, term) or _is_evident(plain, term, declared)
        if is_symbol:
            times = float(term["times"] or 1) / int(term["per"] or 1) / int(term["over"] or 1)
            symbol = Symbol(subscripted(term["name"]), -times if term["sign"] else times)
            found.append(Mention(*term.span(), symbol))
    return found


def _is_free(plain: str, term: re.Match[str]) -> bool:
    """Not a word, a part's marker, an axis, a piece of a formula, or the name of a number."""
    if term[0] in _WORDS and not _AFTER_A_SYMBOL.match(plain, term.end()):
        return False
    is_marker = term[0] in "abcdei" and plain.startswith(")", term.end())
    is_compound = plain.startswith(("/", "·"), term.end()) or term["name"] == "π"
    return not (
        is_marker or is_compound or _NOT_GIVEN.match(plain, term.end()) or in_formula(plain, *term.span())
    )


def _is_declared(plain: str, term: re.Match[str]) -> bool:
    lead = before(plain, term.start())
    is_label = term[0] in _LABELS and lead.endswith(" of ")
    return not is_label and bool(_MEASURE.search(lead))


def _is_evident(plain: str, term: re.Match[str], declared: set[str]) -> bool:
    name = term["name"]
    if name not in declared and term[0] in _LABELS + "xyzI":
        return False
    if len(name) > 1 or not name.isascii() or (name in declared and name not in _WORDS):
        return True
    return bool(_LINK.search(before(plain, term.start())))


def _is_no_unit(plain: str, term: re.Match[str], declared: set[str]) -> bool:
    """`2m` may be twice a mass."""
    is_mass = term["name"] == "m" and re.search(r"\bmass(?:es)?(?: of| is)? $", before(plain, term.start()))
    if plain.startswith(" s^-", term.end()):
        return False
    is_glued = " " not in term[0] or term["per"]
    return bool(term["times"] and (is_mass or (term["name"] in declared and is_glued)))
