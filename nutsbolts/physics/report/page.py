"""Results as one web page, which runs no script and fetches nothing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nutsbolts.physics.answering.result import PartResult, Result
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.mechanics.solution import Step
from nutsbolts.physics.report import wording
from nutsbolts.physics.report.markup import Html, joined, tag, typeset
from nutsbolts.physics.text.quantities import mentions

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse

TITLE = "Worked solution"
_STYLE = Path(__file__).with_name("page.css")
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_FOOTER = "An answer is only as good as the reading behind it: check the givens against the problem."
_DOUBTFUL = 0.5
_IMAGE_QUALITY = 90


def as_page(*results: Result, title: str = TITLE) -> str:
    """The HTML of each problem, its figures, its working and its literals."""
    return page(map(article, results), title)


def page(articles: Iterable[Html], title: str = TITLE, summary: str = "") -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", Html(_STYLE.read_text("utf-8"))),
    )
    header = tag("header", tag("p.label", "Nuts&Bolts"), tag("h1", title), summary and tag("p", summary))
    body = tag("body", header, tag("main", *articles), tag("footer", _FOOTER))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"


def article(result: Result) -> Html:
    chosen = {part.choice for part in result.parts}
    options = (
        tag("li.chosen" if letter in chosen else "li", tag("b", f"({letter})"), " ", typeset(option))
        for letter, option in result.choices
    )
    return tag(
        "article",
        tag("h2.label", f"Problem {result.problem.id}".strip()),
        tag("p.problem", *_marked(result)),
        tag("ul.options", *options) if result.choices else "",
        *(_figure(path, parse) for path, parse in result.figures.items()),
        *(tag("p.notice", wording.sentence(warning)) for warning in result.warnings),
        *(_part(result, part) for part in result.parts),
        _reading(result),
    )


def error_article(heading: str, reason: str, text: str = "") -> Html:
    """For a row that could not be read, or a problem that could not be attempted."""
    notice = tag("p.notice", wording.sentence(reason))
    return tag("article", tag("h2.label", heading), text and tag("p.problem", text), notice)


def _marked(result: Result) -> Iterator[Html]:
    """Every number with its unit, and every symbol that a statement gives."""
    numbers = (each for each in mentions(result.text) if isinstance(each.amount, Quantity))
    titles = {(each.start, each.end): str(each.amount) for each in numbers}
    titles |= {span: wording.subject(said) for said, span in result.spans.items()}
    reached = 0
    for (start, end), title in sorted(titles.items()):
        if start >= reached:
            yield typeset(result.text[reached:start])
            yield tag("mark", typeset(result.text[start:end]), title=title)
            reached = end
    yield typeset(result.text[reached:])


def _figure(path: Path, parse: "Parse") -> Html:
    picture, encoded = parse.overlay(), BytesIO()
    picture.save(encoded, "WEBP", quality=_IMAGE_QUALITY)
    source = Html(f"data:image/webp;base64,{b64encode(encoded.getvalue()).decode()}")
    image = tag("img", src=source, alt=parse.describe(), width=str(picture.width), height=str(picture.height))
    found = f"no diagram: {parse.reason}" if parse.reason else "with what was found in it"
    return tag("figure", image, tag("figcaption", f"{path.name}, {found}"))


def _part(result: Result, part: PartResult) -> Html:
    letter = tag("span.letter", f"({part.part}) ") if part.part else ""
    if not (solution := part.solution):
        reason = tag("p.notice", wording.why_unanswered(part))
        return tag("section", tag("h3", letter, "No answer"), reason)
    answer = tag("strong", typeset(wording.answer(result, part)))
    return tag(
        "section",
        tag("h3", letter, f"Find the {wording.subject(solution.asked)}"),
        tag("p.answer", answer, " ", tag("span", "confidence ", _confidence(part.confidence))),
        tag(
            "dl",
            _listed("Given", "ul", map(typeset, wording.givens(result, solution))),
            _listed("Assuming", "ul", map(typeset, solution.assumptions)),
            _listed("Working", "ol", map(_step, solution.steps)),
        ),
    )


def _listed(heading: str, kind: str, items: Iterable[Html]) -> str:
    entries = [tag("li", item) for item in items]
    return joined([tag("dt.label", heading), tag("dd", tag(kind, *entries))]) if entries else ""


def _step(step: Step) -> Html:
    lines = (
        tag("p.result" if line == step.result else "p", _spaced(line)) for line in wording.lines_of(step)
    )
    return joined([typeset(step.law), tag("div.equations", *lines)])


def _spaced(equation: str) -> Html:
    """With room around each multiplication dot, which could be taken for a decimal point."""
    return Html(typeset(equation).replace("·", "&thinsp;·&thinsp;"))


def _reading(result: Result) -> str:
    sources: list[tuple[str, Mapping[Any, float]]] = [
        ("From the text", result.statements),
        *((f"From {path.name}", parse.literals) for path, parse in result.figures.items()),
        ("From text and figure together", result.from_figures),
    ]
    tables = [_literals(source, confidences) for source, confidences in sources if confidences]
    return tag("details", tag("summary", "How it was read"), *tables, open="") if tables else ""


def _literals(source: str, confidences: Mapping[Any, float]) -> Html:
    head = tag("tr.label", tag("th", source, scope="col"), tag("th", "Confidence", scope="col"))
    rows = (
        tag("tr", tag("td", tag("code", str(literal))), tag("td", _confidence(confidence)))
        for literal, confidence in confidences.items()
    )
    return tag("table", tag("thead", head), tag("tbody", *rows))


def _confidence(confidence: float) -> Html:
    shown = wording.probability(confidence)
    kind = "span.bar.doubtful" if confidence < _DOUBTFUL else "span.bar"
    return joined([tag(kind, style=f"--filled: {shown}"), shown])
