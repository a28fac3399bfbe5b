"""The pipeline from a problem's text and figures to its answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nutsbolts.physics.answering import item_files
from nutsbolts.physics.answering.answer import Answer, as_asked, merged, same_answer
from nutsbolts.physics.answering.by_figure import by_arrangement, by_lever, with_figure
from nutsbolts.physics.answering.by_formulas import by_formulas
from nutsbolts.physics.answering.by_graph import by_graph
from nutsbolts.physics.answering.by_laws import by_laws
from nutsbolts.physics.answering.by_legs import by_legs
from nutsbolts.physics.answering.by_proportion import by_proportion
from nutsbolts.physics.answering.by_shares import by_shares
from nutsbolts.physics.answering.decisions import given_answers, parse_of
from nutsbolts.physics.answering.evidence import answer_features, physical, specialist
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.answering.supervision import answer_scores, labels, matches, parse_score
from nutsbolts.physics.mechanics.lawbook import Lawbook, standard_laws
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import Owner, Role
from nutsbolts.physics.text.functions import solve_functions
from nutsbolts.physics.text.passage import Question
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.stages import add_text_stages
from nutsbolts.physics.text.tags import SEVERAL
from nutsbolts.physics.text.vectors import solve_vectors
from nutsbolts.solver.pipeline.candidates import Candidates
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse
    from nutsbolts.physics.diagram.parser import DiagramParser

NAME = "problem"
_RULES = Path(__file__).with_name("rules.psl")

_Route = Callable[[Exercise, Beliefs, Question], Mapping[Answer, float]]


def problem_pipeline(diagrams: "DiagramParser | None" = None, laws: Lawbook | None = None) -> Pipeline:
    """A new, unfitted pipeline whose items are `Problem`s or their texts.

    `diagrams` parses their figures, and `laws` answers them; by default, the bundled ones do.
    """
    book = laws or standard_laws()
    pipeline = Pipeline(
        partial(_load, diagrams), name=NAME, suffixes=[item_files.SUFFIX], load_labels=_labels, score=_score
    )
    add_text_stages(pipeline)
    answer = pipeline.stage(
        "answer",
        after=list(pipeline.stages),
        value_type=Answer,
        same=same_answer,
        merge=merged,
        match=matches,
        kind=attrgetter("form"),
        at_most_one=attrgetter("part"),
        support=lambda proposed, judged: max(proposed.values()),
    )
    routes: dict[str, _Route] = {
        "laws": lambda _, beliefs, question: by_laws(beliefs, question, book),
        "laws_with_figure": partial(with_figure, book=book),
        "arrangement": by_arrangement,
        "lever": by_lever,
        "graph": partial(by_graph, book=book),
        "functions": lambda _, beliefs, question: by_formulas(beliefs, question, solve_functions),
        "vectors": lambda _, beliefs, question: by_formulas(beliefs, question, solve_vectors),
        "legs": lambda _, beliefs, question: by_legs(beliefs, question, book),
        "proportion": lambda _, beliefs, question: by_proportion(beliefs, question, book),
        "shares": lambda _, beliefs, question: by_shares(beliefs, question, book),
    }
    for name, route in routes.items():
        answer.proposer(partial(_propose, route), name=name)
    answer.judge(physical)
    answer.judge(specialist, batch=True)
    answer.learner(answer_features, name="learned", batch=True)

    pipeline.relation("role", "quantity", name="role_of", batch=True)(_role_of)
    pipeline.relation("owner", "cast", name="further")(_further)
    for stage in ("role", "ask", "fact", "state", "owner"):
        pipeline.relation(answer, stage, name=f"uses_{stage}", batch=True)(_uses)
    pipeline.rule(_RULES)
    return pipeline


def _load(diagrams: "DiagramParser | None", source: Exercise | Problem | Path | str) -> Exercise:
    def parse(figure: Path) -> "Parse":
        return (diagrams or _bundled_parser()).parse(figure)

    if isinstance(source, Exercise):
        return source
    problem = item_files.read_item(source) if isinstance(source, Path) else source
    return Exercise(Problem(problem) if isinstance(problem, str) else problem, parse)


@cache
def _bundled_parser() -> "DiagramParser":
    from nutsbolts.physics.diagram.parser import DiagramParser

    return DiagramParser()


def _propose(
    route: _Route,
    exercise: Exercise,
    role: Candidates[Any],
    ask: Candidates[Any],
    fact: Candidates[Any],
    state: Candidates[Any],
    cast: Candidates[str],
    owner: Candidates[Any],
    law: Candidates[Any],
) -> dict[Answer, float] | None:
    """A route that finds nothing abstains."""
    stages = role, ask, fact, state, owner, law
    claims = {claim: support for stage in stages for claim in stage if (support := stage.support(claim))}
    beliefs = Beliefs(exercise, claims, cast.support(SEVERAL[0]))
    found = {
        as_asked(exercise, question, answer): vote
        for question in exercise.questions
        for answer, vote in route(exercise, beliefs, question).items()
    }
    return found or None


def _role_of(roles: Iterable[Role], quantities: Candidates[Mention]) -> list[tuple[Role, Mention]]:
    return [(role, role.mention) for role in roles if role.mention in quantities]


def _further(owner: Owner, cast: str) -> bool:
    return owner.body > 0


def _uses(answers: Iterable[Answer], claims: Candidates[Any]) -> Iterator[tuple[Answer, object]]:
    return ((answer, claim) for answer in answers for claim in answer.claims if claim in claims)


def _labels(path: Path, exercise: Exercise) -> dict[str, object]:
    return labels(exercise, item_files.read_truth(path).fitted)


def _score(path: Path, exercise: Exercise, prediction: Prediction) -> dict[str, Score]:
    truth = item_files.read_truth(path)
    scores = answer_scores(exercise, truth.answers, given_answers(prediction))
    if truth.statements is not None:
        found = [meaning.statement for meaning in parse_of(exercise, prediction) if meaning.statement]
        scores["text_parse"] = parse_score(truth.statements, found)
    return {item_files.OWN * truth.own + name: score for name, score in scores.items()}
