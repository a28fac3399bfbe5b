"""Following a workspace that was moved or copied.

MLflow records the full path of each artifact, and has no call that changes one, so this edits its tables.
"""

from sqlalchemy import Engine, inspect, text

from nutsbolts.solver.files import write_files
from nutsbolts.tasks.workspace import Workspace

_PLACE = ".place"  # Holds the URI that the artifacts had when the workspace was last used.
_PLACE_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def follow_move(workspace: Workspace, database: Engine) -> None:
    """Point the records in the workspace's own database to where its artifacts are now."""
    note, new = workspace.root / _PLACE, workspace.artifacts.as_uri()
    old = note.read_text() if note.is_file() else None
    if old == new:
        return
    if old and inspect(database).has_table("runs"):
        with database.begin() as connection:
            for table, column in _PLACE_COLUMNS:
                update = f"""
                    UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1)
                    WHERE instr({column} || '/', :old || '/') = 1
                """
                connection.execute(text(update), {"old": old, "new": new})
    write_files(workspace.root, {_PLACE: new.encode()})
