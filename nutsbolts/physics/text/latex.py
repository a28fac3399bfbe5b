"""LaTeX, written out as a person would type it."""

import re
import unicodedata
from string import ascii_lowercase

_MAX_DEPTH = 30
_HAT = "\u0302"
_EDGE = "\x00"  # Stands for a delimiter of mathematics, so that prose is not taken for a factor.
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DOLLARS = re.compile(r"(?<!\\)\$\$?")
_ENDS_IN_PROSE = re.compile(r"[ (][a-z]{2,}[,.;:?]? \(?$|[,.;:?] \(?$")
_LAYOUT = re.compile(
    r"\\(?:begin|end|[hv]space|includegraphics|label)\*?(?:\[[^]]{0,80}])?\{[^{}]{0,200}}(?:\[[^]]{0,80}])?"
)
_OPTIONAL = re.compile(r"(\\(?:SI|si|qty|num|part|question|\\))\[[^]]{0,80}]")
_THOUSANDS = re.compile(r"(?<=\d)\\,(?=\d{3}(?!\d))")
_ATOM = re.compile(r"(?:[\d.]+|√?[^\W\d](?:_\w+)?'?|√[\d.]+|√?\([^()]*\))(?:\^-?\d+)?")
_SCRIPT = re.compile(r"[-+]?[\d.]+|[^\W\d]")

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi "
    "omega"
)
_SIGNS = {
    "×": "times", "·": "cdot bullet cdotp", "/": "div", "°": "circ degree textdegree", "'": "prime",
    "±": "pm", "≈": "approx simeq sim", "≤": "le leq", "≥": "ge geq", "≠": "ne neq", "∞": "infty",
    "∝": "propto", "→": "to rightarrow", "...": "ldots dots cdots", "l": "ell", "i": "imath", "j": "jmath",
    "<": "langle lt", ">": "rangle gt", "%": "percent %", "$": "$", "&": "&", "_": "_", "#": "#",
    "μ": "textmu", "î": "ihat", "ĵ": "jhat", f"k{_HAT}": "khat", _EDGE: "( ) [ ]",
    "": "! left right big Big bigl bigr displaystyle rm bf it limits",
}  # fmt: skip
_SI_WORDS = {
    " m": "meter metre", " s": "second", " kg": "kilogram", " g": "gram", " N": "newton", " J": "joule",
    " W": "watt", " Pa": "pascal", " Hz": "hertz", " rad": "radian", " h": "hour", " min": "minute",
    " L": "litre liter", " tonne": "tonne", "/": "per", "^2": "squared", "^3": "cubed", " square": "square",
    " cubic": "cubic",
}  # fmt: skip
_SI_PREFIXES = {r"\kilo": "k", r"\centi": "c", r"\milli": "m", r"\micro": "μ", r"\mega": "M", r"\giga": "G"}
_FUNCTIONS = "sin cos tan cot sec csc arcsin arccos arctan ln log exp max min"
_UPRIGHT = r"\mathrm", r"\text", r"\textrm", r"\mbox", r"\operatorname", r"\textnormal", r"\si", r"\unit"
_FRACTIONS = r"\frac", r"\dfrac", r"\tfrac", r"\nicefrac", r"\sfrac"
_ITEMS = r"\item", r"\part", r"\choice", r"\CorrectChoice"


def _greek(name: str, case: str) -> str:
    return unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")


_COMMANDS = {
    **{f"\\{name}": sign for sign, names in (_SIGNS | _SI_WORDS).items() for name in names.split()},
    **{f"\\{style}{name}": _greek(name, "SMALL") for name in _GREEK.split() for style in ("", "var", "up")},
    **{f"\\{name.title()}": _greek(name, "CAPITAL") for name in _GREEK.split()},
    **{f"\\{name}": f" {name} " for name in _FUNCTIONS.split()},
    "~": " ",
}


def without_latex(text: str) -> str:
    r"""Spacing is left untidy. An unknown command is dropped, and its arguments are kept.

    >>> without_latex(r"$\frac{v_{0}^{2}}{2g}$ costs \$5")
    'v_0^2/(2g) costs $5'
    """
    text = _OPTIONAL.sub(r"\1", _LAYOUT.sub(" ", _THOUSANDS.sub("", _with_edges(text))))
    return _Reader(text).group(0).replace(_EDGE, "")


def _with_edges(text: str) -> str:
    """Replace the dollar signs that open and close mathematics."""
    dollars, pieces, done = list(_DOLLARS.finditer(text)), [], 0
    for opening, closing in zip(dollars, dollars[1:], strict=False):
        inside, after = text[opening.end() : closing.start()], text[closing.end() : closing.end() + 1]
        is_money = inside[:1].isdigit() and (after.isdigit() or _ENDS_IN_PROSE.search(inside))
        if opening.start() >= done and not is_money:
            pieces += [text[done : opening.start()], inside]
            done = closing.end()
    return _EDGE.join([*pieces, text[done:]])


def _bracketed(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.items = 0

    def group(self, depth: int) -> str:
        """Read up to the brace that closes this group."""
        pieces = [""]
        while self.tokens and not (depth and self.tokens[-1] == "}"):
            pieces += filter(None, [self._piece(depth, pieces[-1][-1:])])
        del self.tokens[-1:]
        return "".join(pieces)

    def _next(self) -> str:
        return next((token for token in self.tokens[:-4:-1] if token != " "), "")

    def _argument(self, depth: int) -> str:
        while self.tokens[-1:] == [" "]:
            self.tokens.pop()
        return self._piece(depth + 1, "").strip() if self.tokens else ""

    def _piece(self, depth: int, before: str) -> str:
        token = self.tokens.pop()
        if depth > _MAX_DEPTH or token == "}":
            return ""
        if token == "{":
            return self.group(depth + 1)
        if token in "^_" and self._next().startswith(("{", "\\")):
            return _script(token, self._argument(depth))
        if token in _SI_PREFIXES:
            return f" {_SI_PREFIXES[token]}{self._argument(depth)}"
        if token in _FRACTIONS:
            return " " * before.isalnum() + self._fraction(self._argument(depth), self._argument(depth))
        if token in _UPRIGHT and self._next() == "{":
            return " " * before.isdigit() + self._piece(depth + 1, "")
        if token in (r"\mu", r"\Delta", r"\textmu") and self.tokens[-1:] == [" "] and self._is_prefix(token):
            return _COMMANDS[token] + self._argument(depth)
        if token in _ITEMS:
            self.items += 1
            return " " if self._next() == "[" else f" ({ascii_lowercase[(self.items - 1) % 26]}) "
        return self._command(token, depth)

    def _is_prefix(self, token: str) -> bool:
        return self._next() in _UPRIGHT or (token == r"\Delta" and self._next() != _EDGE)

    def _command(self, token: str, depth: int) -> str:
        match token:
            case r"\sqrt":
                return "√" + _bracketed(self._argument(depth)) + " " * self._next().isalnum()
            case r"\hat" | r"\widehat":
                return self._argument(depth) + _HAT
            case r"\SI" | r"\qty":
                return f"{self._argument(depth)} {self._argument(depth).replace('.', '·')}"
            case r"\ang":
                return self._argument(depth) + "°"
            case r"\textsuperscript":
                return _script("^", self._argument(depth))
            case r"\textsubscript":
                return _script("_", self._argument(depth))
        if token in _COMMANDS or not token.startswith("\\"):
            return _COMMANDS.get(token, token)
        return "" if token[1:].isalpha() and self._next().startswith(("{", "\\")) else " "

    def _fraction(self, above: str, below: str) -> str:
        is_factor = self._next().isalnum() or self._next() in ("(", "^") or self._next()[1:].isalpha()
        if above.isdigit() and below.isdigit() and self._next() != "^":
            return f"{above}/{below}" + " " * is_factor
        fraction = f"{f'({above})' if re.search('[-+/]', above) else above}/{_bracketed(below)}"
        return f"({fraction})" if is_factor else fraction


def _script(mark: str, script: str) -> str:
    if mark == "_":
        return "_" + re.sub(r"\W", "", script)
    if not script.strip("°'"):
        return script
    script = script.replace(" ", "").replace("−", "-")
    return f"^{script}" if _SCRIPT.fullmatch(script) else f"^({script})"
