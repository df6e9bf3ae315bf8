"""Python values as JSON, which is how the library reads all but columns of numbers."""

import dataclasses
import datetime
import decimal
import enum
import json
import sys
import uuid
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any


def is_record(item: object) -> bool:
    is_instance = dataclasses.is_dataclass(item) and not isinstance(item, type)
    return is_instance or isinstance(item, Mapping) or isinstance(item, tuple) and hasattr(item, "_fields")


def _members(record: Any) -> dict[str, Any]:
    if isinstance(record, Mapping):
        return dict(record)
    names = record._fields if hasattr(record, "_fields") else [field.name for field in dataclasses.fields(record)]
    return {name: getattr(record, name) for name in names}


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def _plain(value: Any) -> Any:
    """For what `json` cannot write by itself."""
    if _is_missing(value):
        return None
    if is_record(value):
        return _members(value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, decimal.Decimal) and not value.is_finite():
        return None if value.is_nan() else float(value)
    if isinstance(value, decimal.Decimal | uuid.UUID | PurePath):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=_ENCODER.encode)
    if type(value).__module__ == "numpy":
        return _from_numpy(value)
    raise TypeError(f"a {type(value).__name__} is no value of a log; give its name or its id in its place")


def _from_numpy(value: Any) -> Any:
    if value.ndim > 0:
        return list(value)
    if value.dtype.kind == "f":
        # A float32 that prints as 0.1 is not the float64 0.1.
        return float(str(value))
    if value.dtype.kind == "M":
        return None if str(value) == "NaT" else str(value)
    return value.astype("timedelta64[us]").item() if value.dtype.kind == "m" else value.item()


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"))


def json_array(values: list[Any]) -> str:
    """Strict JSON, in which NaN is a null and an infinity the greatest number."""
    text = _ENCODER.encode(values)
    if "NaN" not in text and "Infinity" not in text:
        return text
    finite = {"NaN": None, "Infinity": sys.float_info.max, "-Infinity": -sys.float_info.max}
    return _ENCODER.encode(json.loads(text, parse_constant=finite.get))


def json_lines(name: str, records: Iterable[Any]) -> bytes:
    """The class of a dataclass or a named tuple names its record, through the field `__class__`."""
    lines = bytearray()
    for number, record in enumerate(records, 1):
        try:
            if not is_record(record):
                raise TypeError(f"a {type(record).__name__} is no record: use a dict or a dataclass")
            named = record if isinstance(record, Mapping) else {**_members(record), "__class__": type(record).__name__}
            lines += _ENCODER.encode(named).encode() + b"\n"
        except (TypeError, ValueError) as cause:
            raise TypeError(f"{name}:{number}: {cause}") from None
    return bytes(lines)
