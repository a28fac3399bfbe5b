"""`nutsbolts fetch`: public data, for users who have none."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_OUT = Path("openstax")


class DataSet(StrEnum):
    OPENSTAX = "openstax"


def fetch(
    name: Annotated[DataSet, typer.Argument(metavar="NAME", help="openstax: two physics textbooks.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the books.")] = DEFAULT_OUT,
    source: Annotated[
        str | None,
        typer.Option(metavar="URL|DIR", help="A mirror that holds the repositories.", show_default="GitHub"),
    ] = None,
) -> None:
    """Download openly licensed problems."""
    from nutsbolts.datasets.fetch import BOOKS, UPSTREAM, fetch_book

    for book in BOOKS:
        typer.echo(book.credit)
        fetched = fetch_book(book, out, UPSTREAM if source is None else source)
        typer.echo(f"{out / book.folder}: {'fetched' if fetched else 'already there'}")
