"""Some cells read two ways, such as 03/04/2026 and 1.234. The rest of their file may say which is meant."""

from collections.abc import Callable, Iterable, Mapping

_CELLS_REMEMBERED = 100_000


class Convention:
    def __init__(self, readings: Callable[[str], Mapping[str, object]]) -> None:
        self._readings = readings
        self._shown: set[str] = set()
        self._seen: set[str] = set()

    def see(self, cells: Iterable[str]) -> None:
        unseen = set(cells) - self._seen
        self._shown.update(*(fits for fits in map(self._readings, unseen) if len(fits) == 1))
        if len(self._seen) < _CELLS_REMEMBERED:
            self._seen |= unseen

    @property
    def shown(self) -> str:
        """The convention of the cells that fit only one, if they all agree on it; else blank."""
        return next(iter(self._shown)) if len(self._shown) == 1 else ""
