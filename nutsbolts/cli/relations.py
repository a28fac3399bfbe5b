"""`nutsbolts relations`: learn a relation from a corpus, and find it in new documents."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from nutsbolts.cli.options import DEFAULT_WORKSPACE, DaskOption, Mode, ModeOption, SeedOption, WorkspaceOption

_DOCUMENTS_AT_ONCE = 256

relations = typer.Typer(
    help="Learn a relation from a corpus, and find it in new documents.", rich_markup_mode=None
)

Data = Annotated[
    list[Path],
    typer.Argument(
        exists=True, metavar="DATA...", help="PubTator, JSON Lines or text files, or folders of them."
    ),
]
MentionsOption = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        metavar="FILE",
        help="Another tagger's mentions, as PubTator's mention lines.",
    ),
]


@relations.command()
def learn(
    data: Data,
    relation: Annotated[
        str,
        typer.Option(metavar="NAME|FILE", help="A bundled relation type, or a TOML file that declares one."),
    ] = "chemical-disease",
    mentions: MentionsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    mode: ModeOption = Mode.DEFAULT,
    seed: SeedOption = 0,
    dask: DaskOption = None,
) -> None:
    """Fit a model to labelled documents, and score it.

    Files and folders with dev, development or test as a word of their name are scored, and never fitted.
    """
    from nutsbolts.flows.server import server_starting
    from nutsbolts.relations import RelationType
    from nutsbolts.tasks.workspace import Workspace

    declared, space = RelationType.load(relation), Workspace(workspace)
    for source in data:
        space.create(source)
    with space.reserved(), space.telling_of_a_full_disk():
        with server_starting(space):
            from nutsbolts.cli.ending import print_ending
            from nutsbolts.flows.relations import relations_flow

        outcome = relations_flow(declared, data, workspace, mentions, mode.value, seed, dask=dask)
    print_ending(outcome, workspace)


@relations.command()
def extract(
    data: Data,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where the rows go; by default, standard output.")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model that learn wrote; by default, the workspace's."),
    ] = None,
    mentions: MentionsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write a row of JSON for each document, with its relations and mentions. Its labels are not used."""
    from nutsbolts.cli.outputs import check_outputs, replacing
    from nutsbolts.datasets.relations.corpus import read_corpus
    from nutsbolts.relations import RelationExtractor
    from nutsbolts.relations.rows import Origin, as_row

    folder = model or workspace / "model"
    extractor = RelationExtractor.load(folder)
    corpus, found = read_corpus(data, extractor.relation, mentions), 0
    inputs = {*(case.place.path for case in corpus.cases), *folder.iterdir(), *filter(None, [mentions])}
    check_outputs(out, inputs=inputs)
    for each in corpus.skipped:
        typer.echo(f"Skipped: {each.path}: {each.reason}", err=True)
    with replacing(out) if out else nullcontext(sys.stdout.buffer) as rows:
        for first in range(0, len(corpus.cases), _DOCUMENTS_AT_ONCE):
            cases = corpus.cases[first : first + _DOCUMENTS_AT_ONCE]
            documents = [case.labelled.document for case in cases]
            for case, document, prediction in zip(
                cases, documents, extractor.predict_all(documents), strict=True
            ):
                origin = Origin(file=str(case.place.path), line=case.place.line)
                row = as_row(extractor.relation, document, prediction, origin, extractor.model.version)
                rows.write(f"{row.model_dump_json()}\n".encode())
                found += len(row.relations)
    typer.echo(f"Documents: {len(corpus.cases):,}. Relations: {found:,}.", err=True)
