"""All that is particular to each kind of request, a folder each. `tools/kinds.py` has their interface."""

import pkgutil
from importlib import import_module


def load_kinds() -> None:
    """Importing a folder registers its kind, so a new one is named nowhere else."""
    for folder in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{folder.name}")
