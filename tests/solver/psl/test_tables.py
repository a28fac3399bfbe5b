from dataclasses import asdict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nutsbolts.solver.psl import tables
from nutsbolts.solver.psl.grounding import ground
from nutsbolts.solver.psl.language.parser import parse_rules
from nutsbolts.solver.psl.tables import read_factors, write_factors


def factors(rules="2: !A(X) ^2\nA(+X) = 1 ."):
    return ground(parse_rules(rules), {"A": pa.table({"x": [1, 2, 3], "value": [None, 0.25, None]})})


@pytest.mark.parametrize("written", [factors(), factors("")])
def test_round_trip(tmp_path, written):
    path = tmp_path / "new" / "factors.parquet"
    write_factors(path, written)
    for name, value in asdict(read_factors(path)).items():
        np.testing.assert_array_equal(value, getattr(written, name), strict=True)
    assert pq.read_table(path).num_rows == len(written.rule)
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_version_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tables, "FORMAT_VERSION", 99)
        write_factors(tmp_path / "next.parquet", factors())
    with pytest.raises(ValueError, match=r"next\.parquet has format 99"):
        read_factors(tmp_path / "next.parquet")


@pytest.mark.parametrize("length", [0, 100, -1])
def test_a_truncated_file_is_refused(tmp_path, length):
    path = tmp_path / "cut.parquet"
    write_factors(path, factors())
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(ValueError, match=r"cut\.parquet is truncated"):
        read_factors(path)


def test_another_table_is_refused(tmp_path):
    pq.write_table(pa.table({"x": [1]}), tmp_path / "other.parquet")
    with pytest.raises(ValueError, match=r"other\.parquet is not a factor table"):
        read_factors(tmp_path / "other.parquet")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(table, path, **options):
        path.write_bytes(b"PAR1")
        raise OSError("no space left")

    path = tmp_path / "factors.parquet"
    write_factors(path, factors())
    monkeypatch.setattr(pq, "write_table", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        write_factors(path, factors(""))
    assert len(read_factors(path).rule) == 3
    assert list(tmp_path.iterdir()) == [path]
