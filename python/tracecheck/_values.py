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

# Beyond this power of ten a decimal is not spelled out, since its text could be of any length.
_MOST_DIGITS = 100
# In each unit of Arrow's and Polars' times.
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def is_of(value: object, module: str, *classes: str) -> bool:
    """Without importing the module, which a value of its classes has done."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in classes))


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


def seconds(nanoseconds: int) -> float | str | None:
    """A duration, to its last digit."""
    return _number(decimal.Decimal(f"{nanoseconds}e-9"))


def _number(value: decimal.Decimal) -> float | str | None:
    """`json` writes no decimals. One that no float gives goes as a text in the number's own spelling, which is read as it."""
    if value.is_nan():
        return None
    if abs(value.adjusted()) > _MOST_DIGITS or decimal.Decimal(repr(float(value))) == value:
        return float(value)
    digits = format(value, "f")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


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
        microseconds = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
        # pandas' subclass has more digits.
        return seconds(microseconds * 1000 + getattr(value, "nanoseconds", 0))
    if isinstance(value, decimal.Decimal):
        return _number(value)
    if isinstance(value, uuid.UUID | PurePath) or is_of(value, "pandas", "Period", "Interval"):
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
    if value.dtype.kind in "Mm" and str(value) == "NaT":
        return None
    if value.dtype.kind == "M":
        return str(value)
    if value.dtype.kind == "m":
        # A count of nanoseconds overflows after 292 years, so only a value that has them is counted in them.
        unit, size = ("ns", 1) if value.dtype.name == "timedelta64[ns]" else ("us", 1000)
        return seconds(int(value.astype(f"timedelta64[{unit}]").astype("int64")) * size)
    return value.item()


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"))


def json_array(values: list[Any]) -> str:
    """Strict JSON, in which NaN is a null and an infinity the greatest number."""
    text = _ENCODER.encode(values)
    if "NaN" not in text and "Infinity" not in text:
        return text
    finite = {"NaN": None, "Infinity": sys.float_info.max, "-Infinity": -sys.float_info.max}
    return _ENCODER.encode(json.loads(text, parse_constant=finite.get))


def json_lines(name: str, records: Iterable[Any], first: int = 1) -> bytes:
    """The class of a dataclass or a named tuple names its record, through the field `__class__`."""
    lines = bytearray()
    for number, record in enumerate(records, first):
        try:
            if not is_record(record):
                raise TypeError(f"a {type(record).__name__} is no record: use a dict or a dataclass")
            named = record if isinstance(record, Mapping) else {**_members(record), "__class__": type(record).__name__}
            # As in a frame, NaN marks a missing value here, and so must not draw the warning that it does in a file.
            lines += json_array([named])[1:-1].encode() + b"\n"
        except (TypeError, ValueError) as cause:
            raise TypeError(f"{name}:{number}: {cause}") from None
    return bytes(lines)
