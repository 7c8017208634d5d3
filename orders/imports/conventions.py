"""Some cells read two ways, such as 03/04/2026 and 1.234. The rest of their file may say which is meant."""

from collections.abc import Callable, Iterable, Mapping


class Convention:
    def __init__(self, readings: Callable[[str], Mapping[str, object]]) -> None:
        self._readings = readings
        self._shown: set[str] = set()

    def see(self, cells: Iterable[str]) -> None:
        self._shown.update(*(fits for fits in map(self._readings, cells) if len(fits) == 1))

    @property
    def shown(self) -> str:
        """The convention of the cells that fit only one, if they all agree on it; else blank."""
        return next(iter(self._shown)) if len(self._shown) == 1 else ""
