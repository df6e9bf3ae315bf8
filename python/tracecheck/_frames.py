"""Hands pandas and Polars frames to the library column by column. Neither package is imported unless it is in use."""

import sys
from array import array
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from ._native import Frame, Input
from ._values import json_array

Reads = Callable[[list[str]], list[bool]]


def _is_of(value: object, module: str, *classes: str) -> bool:
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in classes))


def is_frame(value: object) -> bool:
    return _is_of(value, "pandas", "DataFrame") or _is_of(value, "polars", "DataFrame", "LazyFrame")


def frame_input(name: str, table: Any, reads: Reads) -> Input:
    """Only the columns that are read are converted."""
    is_pandas = _is_of(table, "pandas", "DataFrame")
    columns = _pandas_columns(table) if is_pandas else [(c.name, c) for c in table.lazy().collect().get_columns()]
    columns = [(field.strip(), column) for field, column in columns if len(column)]
    frame, wanted = Frame(name), reads([field for field, _ in columns])
    for position, (field, column) in enumerate(columns):
        try:
            # One column is needed in any case, to tell how many rows there are.
            if wanted[position] or position == 0 and not any(wanted):
                (_add_pandas if is_pandas else _add_polars)(frame, field, column)
            else:
                frame.omitted(field)
        except TypeError as cause:
            raise TypeError(f"{name}, column `{field}`: {cause}") from None
    return frame.finish()


def _pandas_columns(table: Any) -> list[tuple[str, Any]]:
    """The levels of the index that have names, as Mesa's have, are columns too."""
    levels = [(level, name) for level, name in enumerate(table.index.names) if name is not None]
    index = [(name, table.index.get_level_values(level)) for level, name in levels if name not in table.columns]
    dotted = ".".join
    return [
        (dotted(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name), column)
        for name, column in [*index, *table.items()]
    ]


def _add_pandas(frame: Frame, field: str, column: Any) -> None:
    import numpy
    import pandas

    kind, size = column.dtype.kind, getattr(getattr(column.dtype, "subtype", column.dtype), "itemsize", 8)
    if kind == "i" or kind == "u" and size < 8:
        missing = numpy.asarray(column.isna()).tobytes() if column.hasnans else None
        values = column.to_numpy("int64", na_value=0) if missing else column.to_numpy("int64")
        frame.integers(field, numpy.require(values, requirements=("C", "A")).data, missing)
    elif kind == "f" and size == 8:
        frame.floats(field, numpy.require(column.to_numpy("float64", na_value=numpy.nan), requirements=("C", "A")).data)
    elif column.dtype == object or getattr(column.dtype, "storage", None) == "python":
        _add_objects(frame, field, numpy.asarray(column.array, dtype=object))
    else:
        codes, distinct = pandas.factorize(column)
        # NumPy's own floats remember how wide they were.
        listed = list(numpy.asarray(distinct)) if numpy.asarray(distinct).dtype.kind == "f" else distinct.tolist()
        frame.coded(field, codes.astype("int32").data, json_array(listed))


def _add_objects(frame: Frame, field: str, objects: Any) -> None:
    """Cells are told apart by their addresses. That is several times faster than hashing them, and keeps 1 from True."""
    import numpy
    import pandas

    codes, addresses = pandas.factorize(numpy.frombuffer(objects.tobytes(), numpy.intp), size_hint=256)
    codes, rows = codes.astype("int32"), numpy.empty(len(addresses), "int32")
    rows[codes] = numpy.arange(len(codes), dtype="int32")
    distinct = objects[rows]
    if len(distinct) * 16 > len(objects) and pandas.api.types.infer_dtype(distinct) == "string":
        by_text, distinct = pandas.factorize(distinct)
        codes = by_text.astype("int32")[codes]
    frame.coded(field, codes.data, json_array(distinct.tolist()))


def _add_polars(frame: Frame, field: str, column: Any) -> None:
    import polars

    kind = column.dtype
    if (wide := _with_floats_as(kind, polars.Float64)) != kind:
        # A float32 that prints as 0.1 is not the float64 0.1.
        column, kind = column.cast(_with_floats_as(kind, polars.String)).cast(wide), wide
    if kind.is_integer() and (whole := column.cast(polars.Int64, strict=False)).null_count() == column.null_count():
        missing = bytes(_buffer(column.is_null().cast(polars.UInt8), "B")) if column.has_nulls() else None
        frame.integers(field, _buffer(whole.fill_null(0), "q"), missing)
    elif kind == polars.Float64:
        frame.floats(field, _buffer(column.fill_null(float("nan")), "d"))
    elif kind in (polars.String, polars.Categorical, polars.Enum):
        _add_texts(frame, field, column.cast(polars.String))
    elif kind == polars.Boolean:
        frame.coded(field, _buffer(column.cast(polars.Int32).fill_null(-1), "i"), json_array([False, True]))
    elif kind == polars.Datetime and kind.time_unit == "ns":
        # Python's own dates stop at microseconds.
        _add_polars(frame, field, column.dt.to_string("iso:strict"))
    else:
        frame.coded(field, array("i", range(len(column))), json_array(column.to_list()))


def _with_floats_as(kind: Any, other: Any) -> Any:
    """A Polars type, with another in the place of each Float32 in it."""
    import polars

    if kind == polars.List:
        return polars.List(_with_floats_as(kind.inner, other))
    if kind == polars.Array:
        return polars.Array(_with_floats_as(kind.inner, other), kind.size)
    if kind == polars.Struct:
        return polars.Struct({field.name: _with_floats_as(field.dtype, other) for field in kind.fields})
    return other if kind == polars.Float32 else kind


def _add_texts(frame: Frame, field: str, texts: Any) -> None:
    import polars

    # Most columns of texts have a few names, all of which a sample finds.
    for sample in (texts.gather_every(len(texts) // 4096 + 1), texts):
        distinct = sample.unique(maintain_order=True).drop_nulls()
        codes = texts.cast(polars.Enum(distinct), strict=False).to_physical()
        if codes.null_count() == texts.null_count():
            break
    frame.coded(field, _buffer(codes.cast(polars.Int32).fill_null(-1), "i"), json_array(distinct.to_list()))


def _buffer(column: Any, typecode: str) -> Any:
    """Polars does not need NumPy, and without it a column is copied value by value."""
    return column.to_numpy().data if find_spec("numpy") else array(typecode, column.to_list())
