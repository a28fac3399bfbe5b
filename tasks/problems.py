"""Finding a data set's figures and problems, and making items of the problems."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.corpus import PROBLEMS_SUFFIX, Case, Corpus, read_corpus
from nutsbolts.datasets.folder import Entry, Folder, Skipped, file_digest, nothing_usable, scan_folder
from nutsbolts.datasets.parsed_cases import ANSWERED, own_cases, top_up, with_parse
from nutsbolts.physics.answering.item_files import OWN, SUFFIX, write_item
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.tasks.evaluate import Evaluation
from nutsbolts.tasks.ingest import nothing_to_fit
from nutsbolts.tasks.marks import content_marks
from nutsbolts.tasks.tracking import Tracker

TEXT_PARSE = "text_parse"
_NAME_DIGITS = 24


@task(cache_policy=NO_CACHE)
def ingest_problems(data: Path) -> Corpus:
    """The problems, with our parses of them."""
    corpus = read_corpus(data)
    corpus.cases = list(map(with_parse, corpus.cases))
    return corpus


@task(cache_policy=NO_CACHE)
def ingest_figures(
    diagrams: Blueprint, data: Path, corpus: Corpus, unlabelled: bool = False, cache: Path | None = None
) -> Folder:
    """The figures to fit and score, less any train figure that a held-out problem shows.

    Beside problems there are none unless a train figure has a scene file, or `unlabelled` ones will do: the
    bundled parser is better than one fitted to no labels. Raises ValueError if there is nothing to use.
    """

    def is_wanted(folder: Folder) -> bool:
        needs_label = corpus.cases and not unlabelled
        return any(entry.split == "train" and (entry.label or not needs_label) for entry in folder.entries)

    folder = scan_folder(data, diagrams.suffixes) if data.is_dir() else Folder((), ())
    if is_wanted(folder):  # Only then are the images decoded: a book has thousands.
        with content_marks(diagrams, cache) as mark:
            folder = _without_held_out(scan_folder(data, diagrams.suffixes, mark), corpus)
    if is_wanted(folder):
        return folder
    if corpus.cases:
        return Folder((), folder.skipped)
    if folder.entries:
        raise nothing_to_fit(data)
    raise nothing_usable(
        data, [*(diagrams.suffixes or ()), PROBLEMS_SUFFIX], [*corpus.skipped, *folder.skipped]
    )


@task(cache_policy=NO_CACHE)
def add_own_problems(corpus: Corpus, every: bool) -> int:
    """Add `every` one of our own problems to the train split, or as many as it needs. Returns how many."""
    before = len(corpus.cases)
    if every:
        for case in own_cases(ANSWERED):
            corpus.add(case)
    else:
        top_up(corpus)
    return len(corpus.cases) - before


@task(cache_policy=NO_CACHE)
def write_items(pipeline: Blueprint, corpus: Corpus, folder: Path) -> Folder:
    """A file per problem that can be loaded. Its digest covers its figures' bytes, and not their paths."""
    folder.mkdir()
    entries, skipped = [], list(corpus.skipped)
    for case in corpus.cases:
        try:
            pipeline.load(case.problem)
        except ValueError as error:
            skipped.append(case.skipped(str(error)))
            continue
        figures = [_figure_digest(figure, case, skipped) for figure in case.problem.figures]
        digest = _digest([case.problem.text, case.problem.choices, figures])
        path = folder / f"{_digest(case.id)[:_NAME_DIGITS]}{SUFFIX}"
        label = write_item(path, case.problem, case.truth)
        entries.append(Entry(case.id, path, label, case.split, digest, file_digest(label) if label else None))
    return Folder(tuple(entries), tuple(skipped))


@task(cache_policy=NO_CACHE)
def record_answers(tracker: Tracker, evaluations: Sequence[Evaluation]) -> None:
    """The accuracy of each kind of answer, and the counts behind it."""
    metrics: dict[str, float] = {}
    for evaluation in evaluations:
        for name, score in evaluation.scores.items():
            if name.removeprefix(OWN) != TEXT_PARSE:
                values = {"keys": score.gold, "answered": score.predicted, "right": score.right}
                for key, value in {"accuracy": score.recall, **values}.items():
                    metrics[f"{evaluation.split}/{name}/{key}"] = value
    tracker.metrics(metrics)


def _without_held_out(folder: Folder, corpus: Corpus) -> Folder:
    held_out = (case for case in corpus.cases if case.split != "train")
    shown = {
        _figure_digest(figure, case, []): case.id for case in held_out for figure in case.problem.figures
    }
    barred = [entry for entry in folder.entries if entry.split == "train" and entry.digest in shown]
    skipped = (Skipped(entry.path, f"a figure of the held-out {shown[entry.digest]}") for entry in barred)
    return Folder(
        tuple(entry for entry in folder.entries if entry not in barred), (*folder.skipped, *skipped)
    )


def _figure_digest(figure: Path, case: Case, skipped: list[Skipped]) -> str | None:
    try:
        return file_digest(figure)
    except OSError:
        skipped.append(Skipped(figure, f"missing or unreadable, so {case.id} is used without it"))
        return None


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
