"""Read an EnergyPlus weather file with pvlib, and say what is wrong with one that will not do.

Valid ranges and missing-value codes follow the EPW data dictionary in EnergyPlus's "Auxiliary
Programs". Each code lies outside its field's range, so the range alone decides what is missing.
"""

import io
import re
from dataclasses import replace
from datetime import date, timedelta
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from builtbench.engines.weather import Hourly, Values, summarise
from builtbench.errors import BadInputError
from builtbench.model.climate import Origin, Weather
from builtbench.model.site import Location

MAX_BYTES = 20_000_000
"""An hourly year is under 2 MB, so this admits six records an hour."""

_HEADER_LINES = 8
_LOCATION_FIELDS = 10
_FIELDS = 35
_FEWEST_FIELDS = 22
"""Up to wind speed. Older files stop short of the last few."""
_LEAP_YEAR, _COMMON_YEAR = 2024, 2025
_LEAP_DAY = 59
_MAX_NAME_CHARS = 60
_ELEVATION_M = (-1000, 9999.9)
_VALID = {"temp_air": (-69.99, 69.99), "relative_humidity": (0, 110), "ghi": (0, 9998.99)}
_NUMBERED = {"dry-bulb temperature": 6, "relative humidity": 8, "global horizontal radiation": 13}
_NUMBER = re.compile(r"\s*(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan|NaN|NA)?\s*", re.ASCII)


def read_epw(path: Path, name: str | None = None, origin: Origin = "file") -> Weather:
    """29 February is left out, and records within an hour are averaged."""
    from pvlib import iotools

    lines = _lines(path)
    header, records = lines[:_HEADER_LINES], lines[_HEADER_LINES:]
    place, location, elevation_m = _place(path, header)
    text = "\n".join([*(line for _, line in header), *(_record(path, *one) for one in records)])
    if not records:
        raise BadInputError(f"{path}: has a header and no weather")
    try:
        table, _ = iotools.read_epw(io.StringIO(text.replace('"', "")), coerce_year=_LEAP_YEAR)
        hourly = _hourly(table, _records_an_hour(header[-1][1]))
        weather = summarise(
            hourly,
            name=name or place,
            origin=origin,
            station=place,
            location=location,
            elevation_m=elevation_m,
        )
    except ValueError as error:
        raise BadInputError(f"{path}: {error}") from None
    return replace(
        weather,
        epw_path=path.resolve(),
        epw_digest=blake2b(text.encode(), digest_size=16).hexdigest(),
    )


def _lines(path: Path) -> list[tuple[int, str]]:
    """Those that hold something, with their numbers."""
    try:
        if not path.is_file():
            raise BadInputError(f"{path}: not a file")
        if path.stat().st_size > MAX_BYTES:
            raise BadInputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    text = content.decode("utf-8-sig", errors="ignore")  # Only names can be other than ASCII.
    numbered = enumerate(io.StringIO(text, newline=None), start=1)
    return [(number, line.strip()) for number, line in numbered if line.strip(", \t\n\x1a")]


def _place(path: Path, header: list[tuple[int, str]]) -> tuple[str, Location, float]:
    if not header or not header[0][1].upper().startswith("LOCATION,"):
        raise BadInputError(
            f"{path}: not an EPW file, which is comma-separated text, in UTF-8 or Latin-1 and "
            "without quotes, that starts with 'LOCATION,'"
        )
    if len(header) < _HEADER_LINES or not header[-1][1].upper().startswith("DATA PERIODS"):
        raise BadInputError(f"{path}: an EPW header has 8 lines, of which DATA PERIODS is the last")
    parts = header[0][1].rstrip(", ").split(",")
    try:
        latitude, longitude, offset, elevation_m = map(float, parts[_LOCATION_FIELDS - 4 :])
        location = Location(latitude_deg=latitude, longitude_deg=longitude, utc_offset_h=offset)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInputError(f"{path}: LOCATION's {problem['loc'][0]}: {problem['msg']}") from None
    except ValueError:
        raise BadInputError(
            f"{path}: LOCATION must have 10 fields, and end with the numbers for latitude, "
            "longitude, time zone and elevation"
        ) from None
    if not _ELEVATION_M[0] <= elevation_m <= _ELEVATION_M[1]:
        raise BadInputError(f"{path}: LOCATION's elevation, {elevation_m:g} m, is out of range")
    words = re.sub(r"[^\w.'()/-]+", " ", parts[1]).split()
    return " ".join(words)[:_MAX_NAME_CHARS] or "an unnamed place", location, elevation_m


def _record(path: Path, number: int, line: str) -> str:
    """With as many fields as pvlib expects, since one more would shift all its columns."""
    parts = line.split(",")
    if len(parts) < _FEWEST_FIELDS or any(part.strip() for part in parts[_FIELDS:]):
        raise BadInputError(
            f"{path}, line {number}: has {len(parts)} fields, not {_FIELDS}; "
            "the file is cut off or damaged"
        )
    try:
        month, day, hour = map(int, parts[1:4])
        is_dated = date(_LEAP_YEAR, month, day) and 1 <= hour <= 24
    except (ValueError, OverflowError):
        is_dated = False
    if not is_dated:
        raise BadInputError(
            f"{path}, line {number}: fields 2 to 4 must be a month, a day and an hour from 1 to 24"
        )
    for quantity, place in _NUMBERED.items():
        if not _NUMBER.fullmatch(parts[place]):
            raise BadInputError(f"{path}, line {number}: the {quantity} is not a number")
    return ",".join([*(part.strip() for part in parts), *[""] * _FIELDS][:_FIELDS])


def _records_an_hour(data_periods: str) -> int:
    count = [*data_periods.split(","), "", ""][2].strip()
    if not (count.isascii() and count.isdigit() and 1 <= int(count) <= 60):
        raise ValueError("the third field of DATA PERIODS must be the records an hour, 1 to 60")
    return int(count)


def _hourly(table: Any, records_an_hour: int) -> Hourly:
    slots = (table.index.day_of_year.to_numpy() - 1) * 24 + table.index.hour.to_numpy()
    counts = _in_a_common_year(np.bincount(slots, minlength=366 * 24).astype(float))
    for day, hour in np.argwhere(counts != records_an_hour)[:1].tolist():
        when = date(_COMMON_YEAR, 1, 1) + timedelta(days=day)
        raise ValueError(
            f"has {counts[day, hour]:.0f} records for hour {hour + 1} of {when.day} {when:%B}, "
            f"not {records_an_hour}; it must hold one whole year, and may be cut off"
        )
    means = []
    for column, (least, most) in _VALID.items():
        values = table[column].to_numpy(dtype=float)
        valid = (least <= values) & (values <= most)
        total, count = (np.bincount(slots[valid], w, 366 * 24) for w in (values[valid], None))
        means.append(_in_a_common_year(total / np.where(count, count, np.nan)))
    return Hourly(*means)


def _in_a_common_year(hours: Values) -> Values:
    return np.delete(hours.reshape(366, 24), _LEAP_DAY, axis=0)
