"""Medians do not add up, so a day keeps how often each wait occurred, rounded as it will be shown."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNITS = {"day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000}  # In milliseconds.
_FINEST = UNITS["second"] // 10
_NUMBER = "<u4"  # In tenths of a second, it holds 13 years.


class Spread(NamedTuple):
    measured: int
    median: int | None  # In milliseconds.
    ninetieth: int | None


def unit_for(milliseconds: float) -> str:
    return next((unit for unit, size in UNITS.items() if milliseconds >= size), "second")


def rounded_milliseconds(wait: timedelta) -> int:
    """To a tenth of its unit, or to a whole one from ten."""
    exact = max(wait / timedelta(milliseconds=1), 0)
    size = UNITS[unit_for(exact)]
    step = size if exact >= 10 * size else size // 10
    return round(exact / step) * step


def packed(counts: Mapping[int, int]) -> str:
    """One day's counts, by wait. A busy day has hundreds, and a page reads these with no loop over them."""
    pairs = [(wait // _FINEST, count) for wait, count in sorted(counts.items())]
    return b64encode(np.array(pairs, _NUMBER).tobytes()).decode()


def unpacked(day: str) -> dict[int, int]:
    return {wait * _FINEST: count for wait, count in _pairs([day]).tolist()}


def spread_of(days: Iterable[str]) -> Spread:
    """By nearest rank, so each is a wait that someone had."""
    pairs = _pairs(days)
    if not len(pairs):
        return Spread(0, None, None)
    waits, counts = pairs[pairs[:, 0].argsort()].T
    reached = counts.cumsum() * 100
    total = int(counts.sum())
    median, ninetieth = waits[reached.searchsorted([total * 50, total * 90])].tolist()
    return Spread(total, median * _FINEST, ninetieth * _FINEST)


def _pairs(days: Iterable[str]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(map(b64decode, days)), _NUMBER).reshape(-1, 2)
