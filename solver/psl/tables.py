"""Factor tables as Parquet files."""

from pathlib import Path
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nutsbolts.solver.formats import check_format
from nutsbolts.solver.psl.factors import Factors

FORMAT_VERSION = 1
VERSION_KEY = b"nutsbolts.factors.version"
VARIABLES_KEY = b"nutsbolts.factors.variables"
SCHEMA = pa.schema(
    {
        "rule": pa.int64(),
        "shape": pa.int8(),
        "scale": pa.float64(),
        "constant": pa.float64(),
        "variable": pa.large_list(pa.int64()),
        "coefficient": pa.large_list(pa.float64()),
    }
)


def write_factors(path: Path | str, factors: Factors) -> None:
    """Write a row per ground rule. The file appears whole or not at all."""
    path = Path(path)
    lists = [
        pa.LargeListArray.from_arrays(factors.start, each) for each in (factors.variable, factors.coefficient)
    ]
    schema = SCHEMA.with_metadata({VERSION_KEY: str(FORMAT_VERSION), VARIABLES_KEY: str(factors.variables)})
    table = pa.table([factors.rule, factors.shape, factors.scale, factors.constant, *lists], schema=schema)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.partial")
    try:
        pq.write_table(table, draft, compression="zstd", write_page_checksum=True)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_factors(path: Path | str) -> Factors:
    """Read what `write_factors` wrote. A damaged, foreign or newer file is a ValueError."""
    with Path(path).open("rb") as file:
        try:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise ValueError(f"{path} is truncated, damaged or not Parquet: {error}") from error
    metadata = table.schema.metadata or {}
    version = int(metadata.get(VERSION_KEY, 0))
    check_format(path, version, FORMAT_VERSION)
    if not version or VARIABLES_KEY not in metadata or table.column_names != SCHEMA.names:
        raise ValueError(f"{path} is not a factor table")
    variable, coefficient = (table[name].combine_chunks() for name in ("variable", "coefficient"))
    return Factors(
        variables=int(metadata[VARIABLES_KEY]),
        rule=np.array(table["rule"]),
        shape=np.array(table["shape"]),
        scale=np.array(table["scale"]),
        constant=np.array(table["constant"]),
        start=np.append(0, np.cumsum(variable.value_lengths().to_numpy())),
        variable=np.array(variable.flatten()),
        coefficient=np.array(coefficient.flatten()),
    )
