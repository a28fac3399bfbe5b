"""What a wheel would hold, by the build back end's own list."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MOVED = ("flows", "tasks", "solver", "datasets")


def test_the_wheel_has_every_source_data_and_model_file_and_nothing_else():
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    own = [path for path in (ROOT / "nutsbolts").iterdir() if path.name not in MOVED]
    expected = {
        Path("nutsbolts", file.relative_to(top.parent))
        for top in (*own, *map(ROOT.joinpath, MOVED))
        for file in (top, *top.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    held = [Path(file.distribution_path) for file in builder.recurse_included_files()]
    assert sorted(held) == sorted(expected)
    assert Path("nutsbolts/physics/bundled/detector.safetensors") in held
