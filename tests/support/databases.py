"""Which of the two runs a test belongs to. docs/contributors/contributing.md states the same rule."""

import inspect
import re

import pytest

from tests.support.environment import ROOT

SQLITE, POSTGRESQL = {"sqlite"}, {"postgresql"}
BOTH = SQLITE | POSTGRESQL

# Folders and files whose subject has SQL, locks or triggers of its own for each engine.
ENGINES_DIFFER = (
    "audit/test_finding.py",
    "audit/test_tamper_evidence.py",
    "customers/rights/test_erasure.py",
    "customers/rights/test_one_conversation.py",
    "customers/rights/test_retention.py",
    "dashboard/",
    "integrations/uploads/",
    "invariants/",
    "knowledge/help/",
    "management/",
    "orders/",
    "plumbing/",
    "upgrade/",
    "test_project.py",
    "test_query_counts.py",
)
_DATABASE_FIXTURES = {"db", "transactional_db", "product", "production", "postgresql", "upgraded"}
_THREADS = re.compile(r"\b(at_once|Barrier|Thread|ThreadPoolExecutor)\(")


def databases_for(item, scope):
    """The scope is "ci", "all", or empty for what lies between."""
    if scope not in ("", "ci", "all"):
        raise pytest.UsageError(f"COMPTOIR_TEST_SCOPE is “{scope}”. It must be ci or all, or not be set.")
    place = item.path.relative_to(ROOT / "tests").as_posix()
    if place.startswith("production/") or item.get_closest_marker("needs_postgresql"):
        return POSTGRESQL
    if not (_DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db")):
        return SQLITE
    if scope == "all":
        return BOTH
    is_a_race = _THREADS.search(inspect.getsource(item.function))
    if only := item.get_closest_marker("slow_so_only_on"):
        return {"sqlite": BOTH if is_a_race else SQLITE, "postgresql": POSTGRESQL}[only.args[0]]
    return POSTGRESQL if scope == "ci" and not place.startswith(ENGINES_DIFFER) and not is_a_race else BOTH
