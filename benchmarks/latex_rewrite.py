"""Rewrite a problem file in LaTeX, as other publishers would type it: `latex_rewrite.py IN.jsonl OUT.jsonl`.

Each problem gets one of several habits. It shares no code with the reader of LaTeX, so that it can test it.
"""

import argparse
import json
import random
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

Factors = list[tuple[str, int]]

_UNIT = r"(?:[kcmMG]?(?:g|m|s|N|J|W|Pa|Hz)|min|h|rad|rev|ft|mi|lb|hp|rpm|kcal)(?:\^-?\d)?"
_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?: ?× ?10\^-?\d+)?"
_SYMBOL = r"[A-Za-zα-ω](?:_[^\W_]+)?"
_MATHEMATICS = re.compile(
    rf"(?<![^ (])(?:(?:(?P<symbol>{_SYMBOL}) ?= ?)?(?P<number>{_NUMBER})"
    rf"(?:[ -](?P<unit>{_UNIT}(?: ?[/·] ?{_UNIT})*)|(?P<sign>[°%]))?|(?P<alone>[α-ω](?:_\w+)?|[A-Za-z]_\w+))"
    r"(?=[,;?)]|\.(?!\d)|$|-[a-z]{4}| (?![-+×/=]))"
)
_TYPOGRAPHY = str.maketrans("−–⋅º", "--·°")


def _scanned(number: str, factors: Factors) -> str:
    r"""As from a scanned book: `2.5 \mathrm{~kg} \cdot \mathrm{m} / \mathrm{s}^{2}`."""
    pieces = [
        (" / " if power < 0 else r" \cdot ") * bool(index)
        + rf"\mathrm{{{'' if index else '~'}{unit}}}"
        + _power(abs(power))
        for index, (unit, power) in enumerate(factors)
    ]
    return f"{number} {''.join(pieces)}"


def _british(number: str, factors: Factors) -> str:
    r"""`9.8\ m\ s^{-2}`."""
    return r"\ ".join([number, *(unit + _power(power) for unit, power in factors)])


def _upright(number: str, factors: Factors) -> str:
    r"""`9.8\,\mathrm{m\,s^{-2}}`."""
    units = r"\,".join(unit + _power(power) for unit, power in factors)
    return rf"{number}\,\mathrm{{{units}}}"


def _as_text(number: str, factors: Factors) -> str:
    r"""`9.8\text{ m/s}^2`."""
    pieces = [
        ("/" if power < 0 else r"\cdot") * bool(index)
        + rf"\text{{{'' if index else ' '}{unit}}}"
        + (f"^{abs(power)}" if abs(power) > 1 else "")
        for index, (unit, power) in enumerate(factors)
    ]
    return number + "".join(pieces)


def _siunitx(number: str, factors: Factors) -> str:
    r"""`\SI{3e8}{m.s^{-1}}`."""
    digits = re.sub(r" \\times 10\^\{(.*)}", r"e\1", number).replace("{,}", "")
    return rf"\SI{{{digits}}}{{{'.'.join(unit + _power(power) for unit, power in factors)}}}"


_HABITS: tuple[tuple[Callable[[str, Factors], str], str], ...] = (
    (_scanned, "${}$"),
    (_british, "${}$"),
    (_upright, r"\({}\)"),
    (_as_text, "${}$"),
    (_siunitx, "${}$"),
)


def in_latex(text: str, habit: int) -> str:
    """The text with its amounts and symbols set as mathematics."""
    with_unit, delimited = _HABITS[habit % len(_HABITS)]

    def typeset(match: re.Match[str]) -> str:
        if match["alone"]:
            return delimited.format(_symbol(match["alone"]))
        number = re.sub(r" ?× ?10\^(.*)", r" \\times 10^{\1}", match["number"]).replace(",", "{,}")
        amount = with_unit(number, _factors(match["unit"])) if match["unit"] else number
        amount += {"°": r"^{\circ}", "%": r" \%", None: ""}[match["sign"]]
        return delimited.format(f"{_symbol(match['symbol'])}={amount}" if match["symbol"] else amount)

    return _MATHEMATICS.sub(typeset, text.translate(_TYPOGRAPHY).replace("$", r"\$"))


def rewritten(row: dict[str, Any], folder: Path, seed: int) -> dict[str, Any]:
    """The habit depends on the seed and the row's id alone. Figures are found from `folder`."""
    habit = random.Random(f"{seed} {row.get('id')}").randrange(len(_HABITS))
    changed: dict[str, Any] = {
        "text": in_latex(row["text"], habit),
        "figures": [str((folder / figure).resolve()) for figure in row.get("figures") or ()],
    }
    if row.get("choices"):
        changed["choices"] = {letter: in_latex(option, habit) for letter, option in row["choices"].items()}
    return row | changed


def _factors(unit: str) -> Factors:
    factors, sign = [], 1
    for joint, name, power in re.findall(r"([/·]?) ?([A-Za-z]+)(?:\^(-?\d))?", unit):
        sign = -1 if joint == "/" else sign
        factors.append((name, sign * int(power or 1)))
    return factors


def _power(power: int) -> str:
    return f"^{{{power}}}" if power != 1 else ""


def _symbol(symbol: str) -> str:
    letter, _, subscript = symbol.partition("_")
    if not letter.isascii():
        letter = "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return f"{letter}_{{{subscript}}}" if subscript else letter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="IN.jsonl")
    parser.add_argument("target", type=Path, metavar="OUT.jsonl")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rows = (json.loads(line) for line in arguments.source.read_text("utf-8").split("\n") if line.strip())
    lines = [
        json.dumps(rewritten(row, arguments.source.parent, arguments.seed), ensure_ascii=False)
        for row in rows
    ]
    arguments.target.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
