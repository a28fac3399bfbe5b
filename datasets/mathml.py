"""Presentation MathML as plain text: `v_0=3.0×10^3 m/s`."""

import re

from lxml.etree import _Element as Node

_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}
_HAT, _COMBINING_HAT = "^", "\u0302"
_UNIT_VECTORS = frozenset("ijk")
_PRIMES = frozenset("′″")
_BARE = re.compile(r"[-−–]?[\w.]+|.?")


def tag(node: Node) -> str:
    """Without its namespace."""
    return str(node.tag).rpartition("}")[2]


def script(mark: str, text: str) -> str:
    """A subscript or superscript.

    >>> script("_", "net"), script("^", "1/2")
    ('_net', '^(1/2)')
    """
    text = text.strip()
    return text if not text or text in _PRIMES else mark + _grouped(text)


def plain(node: Node) -> str:
    """Vector arrows and bars are dropped. Spaces are left for the caller to collapse."""
    name = tag(node)
    if name in _UNSEEN:
        return ""
    if name in _TOKENS:
        return node.text or ""
    parts = [plain(child) for child in node.iterchildren("{*}*")]
    match name, parts:
        case "mspace", _:
            return " "
        case _, [base, *scripts] if name in _SCRIPTS:
            return base.rstrip() + "".join(map(script, _SCRIPTS[name], scripts))
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"sqrt({''.join(parts)})"
        case "mroot", [base, index]:
            return f"({base})^(1/{_grouped(index)})"
        case "mover" | "munder", [base, mark]:
            return base + _COMBINING_HAT if mark.strip() == _HAT and base in _UNIT_VECTORS else base
        case "mfenced", _:
            between = node.get("separators", ",").strip()[:1]
            return node.get("open", "(") + between.join(parts) + node.get("close", ")")
    return (" " if name == "mtable" else "").join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _BARE.fullmatch(text) else f"({text})"
