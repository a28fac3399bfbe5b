"""HTML in which every string is escaped, unless this module made it."""

import re
from collections.abc import Iterable
from html import escape

from nutsbolts.physics.report.wording import printable

_VOID = "img", "meta"
_SCRIPT = re.compile(r"(?<=[^\W_])_([^\W_]\w*(?:,\w+)*)|\^(-?\d+(?:\.\d+)?|\([^()]{1,20}\))")
_MINUS = re.compile(r"(?<!\w)-(?=[\w(√ ])")


class Html(str):
    """Markup, as opposed to text."""


def joined(children: Iterable[str]) -> Html:
    return Html("".join(each if isinstance(each, Html) else escape(printable(each)) for each in children))


def tag(element: str, /, *children: str, **attributes: str) -> Html:
    """`element` is a name, and any classes after dots.

    >>> tag("p.note", "1 < 2", tag("b", "!"), aria_label='"')
    '<p class="note" aria-label="&quot;">1 &lt; 2<b>!</b></p>'
    """
    name, *classes = element.split(".")
    named = ({"class": " ".join(classes)} if classes else {}) | attributes
    opening = name + "".join(f' {key.replace("_", "-")}="{joined([value])}"' for key, value in named.items())
    return Html(f"<{opening}>" if name in _VOID else f"<{opening}>{joined(children)}</{name}>")


def typeset(text: str) -> Html:
    """With real subscripts, powers and minus signs.

    >>> typeset("v_y,f = -3 m·s^-1")
    'v<sub>y,f</sub> = −3 m·s<sup>−1</sup>'
    """
    pieces, reached = [], 0
    for script in _SCRIPT.finditer(text):
        raised = tag("sub", script[1]) if script[1] else tag("sup", script[2].strip("()").replace("-", "−"))
        pieces += [_MINUS.sub("−", text[reached : script.start()]), raised]
        reached = script.end()
    return joined([*pieces, _MINUS.sub("−", text[reached:])])
