"""Some cells read two ways, such as 03/04/2026 and 1.234. The rest of their file may say which is meant."""

from collections.abc import Callable, Iterable, Mapping


def shown_convention(cells: Iterable[str], readings: Callable[[str], Mapping[str, object]]) -> str:
    """The convention of the cells that fit only one, if they all agree on it; else blank."""
    shown = {convention for fits in map(readings, set(cells)) if len(fits) == 1 for convention in fits}
    return shown.pop() if len(shown) == 1 else ""
