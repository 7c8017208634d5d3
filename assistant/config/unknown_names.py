"""Finds the variables that look like settings and that nothing reads."""

import logging
import os
import re
from collections.abc import Collection

from django.core.exceptions import ImproperlyConfigured
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from assistant.config import environment

logger = logging.getLogger(__name__)

PREFIX = "COMPTOIR_"
SHORTEST_DOUBLE_TYPO = 7  # HOME is no slip for HOST.
# What Kubernetes and Docker's links add for a service named comptoir or comptoir-web, and our tests' own.
_OF_OTHERS = re.compile(
    r".*_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_\w+)?)|COMPTOIR_(TEST_\w+|OUTSIDE_DATA)"
)


def check_names() -> None:
    """A near miss stops the start. Another name gets a warning only, since a shop's own tool may read it."""
    known, faults = sorted(environment.names_read), []
    for name in sorted(filter(_looks_like_ours, os.environ.keys() - known)):
        if meant := _misspelt(name, known):
            faults.append(f"{name}: there is no such setting. Write {meant}, or remove it.")
        else:
            nearest = max(known, key=lambda real: fuzz.ratio(_subject(name), _subject(real)))
            logger.warning("%s is not one of Comptoir's settings. The nearest is %s.", name, nearest)
    if faults:
        raise ImproperlyConfigured("\n".join(faults))


def _looks_like_ours(name: str) -> bool:
    if _OF_OTHERS.fullmatch(name) or environment.is_a_service_link(name):
        return False
    return bool(_subject(name)) and OSA.distance(_words(name)[0], PREFIX[:-1]) <= 2


def _misspelt(name: str, known: Collection[str]) -> str | None:
    typed = _subject(name)
    for real in sorted(known, key=lambda real: OSA.distance(typed, _subject(real))):
        wanted = _subject(real)
        if not real.startswith(PREFIX) and environment.text(real):
            continue  # COMPTOIR_DATABASE_URL may be what a script fills DATABASE_URL from.
        if re.fullmatch(f"{wanted}_?[0-9]+", typed):
            continue  # A spare, such as COMPTOIR_MODEL_KEY_2.
        slips = 1 + (len(wanted) >= SHORTEST_DOUBLE_TYPO)
        if OSA.distance(typed, wanted) <= slips or sorted(_words(typed)) == sorted(_words(wanted)):
            return real
    return None


def _subject(name: str) -> str:
    """Without the prefix, however that is spelt."""
    first, *rest = _words(name)
    return "_".join(rest if OSA.distance(first, PREFIX[:-1]) <= 2 else [first, *rest])


def _words(name: str) -> list[str]:
    return re.split("[_.-]+", name.upper())
