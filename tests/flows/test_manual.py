"""The examples of the pages on running."""

import re
import shutil
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_flows_are_called_and_their_factor_tables_read(market, workspace, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("workspace").symlink_to(workspace)
    shutil.copytree(market.workspace / "cache", workspace / "cache")
    for name in ("notes", "new"):
        Path(name).symlink_to(market.data)
    names = {"pipeline": market.pipeline}
    for page in ("running.md", "factor-tables.md"):
        (example,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
        exec(example, names)
    assert names["outcome"].model.version == market.outcome.model.version
    assert re.search(r"digits +0\.0 +0\.0+\n +1\.0 +1\.0", capsys.readouterr().out)
