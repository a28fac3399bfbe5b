"""Options that are typed inside a problem's text."""

import re

Choices = tuple[tuple[str, str], ...]
"""The letter and the text of each option."""

_MIN_OPTIONS = 3
_MAX_STARTS = 8
_MAX_BARE_OPTION = 60
_STYLES = (r"\(({})\)", r"\[({})\]", r"({})\)", r"({})[.:](?= )")
_MARKERS = [
    (re.compile(rf"(?<![^ ?:.,;]){style.format(f'[{letters}]')} ?"), letters)
    for letters in ("ABCDEF", "abcdef", "123456")
    for style in _STYLES
]
_BARE_MARKER = re.compile(r"(?<= )([A-E]) ")
_TASK = re.compile(
    r"(?:^|[.,] )(?:what|how|why|which|where|find|calculate|determine|compute|estimate|show"
    r"|explain|draw|sketch"
    r"|derive|state|describe|write|express|repeat|compare|discuss|give"
    r"|evaluate|identify|prove|plot)\b|\?",
    re.IGNORECASE,
)
_INVITES = re.compile(
    r"(?:\?(?: \([^()]{1,80}\)\.?| (?:Take|Use|Assume|Neglect|Ignore) [^?]{1,80})?"
    r"|\b(?:is|be|was|will|would|equals?|nearly|approximately|about|becomes?|closest to|equal to|given by)"
    r"[:. _]*|_{2,}\.?)$"
)
_CASES = re.compile(r"\b(?:each|following|these)\b[^.?]*[?:]$|\b(?:if|when)\b(?: \S+){1,4} (?:is|be|was):?$")
_PICKS_ONE = re.compile(r"\b[Ww]hich\b[^.?]*[?:]$")
_ORDER = re.compile(r"(?:^|[.,] )(?:What|Find|Calculate|Determine|Compute|How)\b[^.?]*$", re.IGNORECASE)
_DANGLING = re.compile(r"\b(?:to|from|and|at|of|on|than|point)$")
_JOINING = re.compile(r"[,;]?(?: or)?$")


def choices_in(plain: str) -> tuple[str, Choices]:
    """The stem, and the options, whose letters are in lower case.

    >>> choices_in("How far does it go? (A) 2 m (B) 4 m (C) 8 m")
    ('How far does it go?', (('a', '2 m'), ('b', '4 m'), ('c', '8 m')))
    """
    for pattern, letters in (*_MARKERS, (_BARE_MARKER, "ABCDE")):
        markers = list(pattern.finditer(plain))
        firsts = [index for index, marker in enumerate(markers) if marker[1] == letters[0]]
        for first in firsts[::-1][:_MAX_STARTS]:
            run = _run(markers[first:], letters)
            ends = [marker.start() for marker in run[1:]] + [len(plain)]
            texts = [plain[marker.end() : end].strip() for marker, end in zip(run, ends, strict=True)]
            stem = plain[: run[0].start()].strip()
            if pattern is _BARE_MARKER and not _may_be_bare(stem, texts):
                continue
            if len(run) >= _MIN_OPTIONS and all(texts) and _are_options(stem, texts, letters.isupper()):
                tidy = (_JOINING.sub("", text.rstrip(".?")) for text in texts)
                return stem, tuple(zip((marker[1].lower() for marker in run), tidy, strict=True))
    return plain, ()


def _run(markers: list[re.Match[str]], letters: str) -> list[re.Match[str]]:
    run: list[re.Match[str]] = []
    for marker in markers:
        if marker[1] == letters[len(run) : len(run) + 1]:
            run.append(marker)
    return run


def _may_be_bare(stem: str, texts: list[str]) -> bool:
    """`A 2 m B 4 m C 6 m D 8 m`, straight after the question."""
    is_prose = any(len(text) > _MAX_BARE_OPTION or _DANGLING.search(text) for text in texts)
    return stem.endswith("?") and len(texts) > _MIN_OPTIONS and not is_prose


def _are_options(stem: str, texts: list[str], in_capitals: bool) -> bool:
    """Parts set tasks, or list the cases of one question. Options answer it."""
    if texts[-2].endswith(" or") and not any(_TASK.search(text.rstrip("?")) for text in texts):
        return not _ORDER.search(stem)
    if not stem or texts[-2].endswith(" and") or any(map(_TASK.search, texts)):
        return False
    ending = stem[-200:]
    if _PICKS_ONE.search(ending):
        return True
    if _ORDER.search(ending):
        return False
    return in_capitals or bool(_INVITES.search(ending) and not _CASES.search(ending))
