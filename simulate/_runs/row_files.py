"""Writes rows to a CSV or Parquet file as they come, and leaves no file unless all were written."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from tablesdsl._document import frame_as_csv, with_bom
from tablesdsl._errors import TablesError
from tablesdsl._files import replacing

Append: TypeAlias = Callable[[pd.DataFrame], None]
_ROW_GROUP = 50_000


@contextmanager
def writing_rows(path: str | Path, attrs: Mapping[str, Any] | None = None) -> Iterator[Append]:
    """Gives a function that appends rows. Parquet keeps `attrs`, and pandas reads them back."""
    suffix = Path(path).suffix.casefold()
    if suffix not in (".csv", ".parquet"):
        raise TablesError(f"{path} must end in .csv or .parquet.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        if suffix == ".csv":
            yield lambda rows: _append_csv(file, rows)
        else:
            with _parquet(file, attrs or {}) as append:
                yield append


def _append_csv(file: Any, rows: pd.DataFrame) -> None:
    if file.tell():
        text = frame_as_csv(rows, header=False)
    else:  # a rare ending may first be named in later rows
        names = (name for dtype in rows.select_dtypes("category").dtypes for name in dtype.categories)
        text = with_bom(frame_as_csv(rows), to_come="".join(map(str, names)))
    file.write(text.encode("utf-8", "replace"))


@contextmanager
def _parquet(file: Any, attrs: Mapping[str, Any]) -> Iterator[Append]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    waiting: list[pd.DataFrame] = []
    writer: Any = None

    def flush() -> None:
        nonlocal writer
        table = pa.Table.from_pandas(pd.concat(waiting), preserve_index=False)
        waiting.clear()
        if writer is None:
            metadata = {**table.schema.metadata, b"PANDAS_ATTRS": json.dumps(dict(attrs))}
            writer = pq.ParquetWriter(file, table.schema.with_metadata(metadata))
        writer.write_table(table)

    def append(rows: pd.DataFrame) -> None:
        waiting.append(rows)
        if sum(map(len, waiting)) >= _ROW_GROUP:
            flush()

    try:
        yield append
        if waiting:
            flush()
    finally:
        if writer is not None:
            writer.close()
