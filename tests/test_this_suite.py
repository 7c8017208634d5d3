"""What the suite skips, and where it runs the rest."""

import pytest

from tests.support import servers
from tests.support.databases import BOTH, ENGINES_DIFFER, POSTGRESQL, SQLITE, databases_for
from tests.support.environment import ROOT, outside_data, program
from tests.support.waiting import at_once

SKIPPED, FAILED = pytest.skip.Exception, pytest.fail.Exception  # noqa: TID251


def install(folder, name, says):
    folder.mkdir()
    (folder / name).write_text(f"#!/bin/sh\necho '{says}'\nexit 1\n")
    (folder / name).chmod(0o755)
    return folder


@pytest.mark.parametrize(("ci", "outcome"), [("", SKIPPED), ("true", FAILED)])
def test_what_is_missing_is_named_and_fails_in_ci(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("COMPTOIR_OUTSIDE_DATA", str(tmp_path))
    with pytest.raises((SKIPPED, FAILED), match="third-party samples") as raised:
        outside_data("exports")
    assert raised.type is outcome


def test_a_program_that_is_too_old_gives_way_to_the_next(monkeypatch, tmp_path):
    old, new = (install(tmp_path / each, "store", f"Store v={each} bits=64") for each in ("6.0.9", "6.10"))
    monkeypatch.setenv("PATH", f"{old}:{new}")
    assert program("store", "6.2") == str(new / "store")


@pytest.mark.parametrize(("version", "fault"), [("9.6.24", "is too old"), ("16.1", "does not start")])
def test_a_postgresql_that_cannot_hold_a_shop_is_told_apart(tmp_path, version, fault):
    assert servers.fault_of(install(tmp_path / "bin", "initdb", f"initdb (PostgreSQL) {version}")).startswith(
        fault
    )


def test_what_must_run_on_both_engines_has_not_moved():
    assert [place for place in ENGINES_DIFFER if not (ROOT / "tests" / place).exists()] == []


def plain():
    pass


def race():
    at_once(plain, plain)


@pytest.mark.parametrize(
    ("body", "slow_so_only_on", "databases"),
    [(plain, None, POSTGRESQL), (plain, "sqlite", SQLITE), (race, None, BOTH), (race, "sqlite", BOTH)],
)
def test_in_ci_only_a_mark_keeps_a_test_from_postgresql_and_never_a_race(
    request, body, slow_so_only_on, databases
):
    item = pytest.Function.from_parent(request.node.parent, name=body.__name__, callobj=body)
    item.add_marker("django_db")
    if slow_so_only_on:
        item.add_marker(pytest.mark.slow_so_only_on(slow_so_only_on))
    assert databases_for(item, "ci") == databases
