import pytest

from nutsbolts.solver.files import write_files


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    write_files(folder := tmp_path / "new", {"a": b"1", "b": b"1"})
    with pytest.raises(TypeError):
        write_files(folder, {"a": b"2", "b": None})
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"a": b"1", "b": b"1"}
