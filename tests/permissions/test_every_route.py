"""Tries every route with every role, by GET and by POST, against routes.txt."""

import ast
import inspect
import threading
from pathlib import Path
from uuid import UUID

import pytest

from assistant.config import asgi
from assistant.harness.runtime import pulse
from tests.support.permissions.attempts import spare_repeated_work, try_all
from tests.support.permissions.roles import Role, all_roles
from tests.support.permissions.routes import Route, all_routes
from tests.support.permissions.rows import Rows
from tests.support.permissions.table import INERT, Table

TABLE = Path(__file__).with_name("routes.txt")
STRANGERS = {"other", "other-jwt", "other-widget"}


@pytest.mark.slow_so_only_on("sqlite")
def test_every_route_admits_the_roles_in_the_table_and_no_other(
    transactional_db, model, settings, tmp_path, monkeypatch
):
    settings.METRICS_TOKEN, settings.DATA_DIR = "m" * 32, tmp_path
    rows = Rows(model)
    roles = all_roles(rows)
    table, routes = Table(TABLE, roles), all_routes(rows)
    spare_repeated_work(monkeypatch)
    monkeypatch.setattr(pulse, "is_alive", lambda: True)  # No sweeper runs here.

    faults = [f"{name} is no longer a route." for name in table.lines.keys() - set(map(str, routes))]
    missing = []
    for route in routes:
        gets, posts = try_all(roles, route)
        if line := table.lines.get(str(route)):
            faults += [f"{route}: {fault}" for fault in faults_in(line, gets, posts)]
        else:
            missing.append(line_for(route, gets, posts, table))
    if missing:
        faults += [f"Add to {TABLE.name}, if what happens today is what the docs promise:", *missing]
    if faults:
        pytest.fail("\n".join(["", *faults]), pytrace=False)


def test_the_web_process_serves_nothing_that_is_not_tried():
    branches = [
        each for each in ast.walk(ast.parse(inspect.getsource(asgi.application))) if type(each) is ast.If
    ]
    assert len(branches) == 8, "Add its new route to all_routes, in tests/support/permissions/routes.py."


@pytest.mark.parametrize("address", ["/healthz", "/mcp", f"/chat/{UUID(int=1)}/events/", "/chat/"])
def test_a_web_process_without_its_secrets_serves_nobody(address, monkeypatch):
    monkeypatch.setattr(asgi, "_has_its_secrets", threading.Event())
    monkeypatch.setattr(asgi, "refusal_to_start", lambda: "The audit key is missing.")

    gets, posts = try_all({"anyone": Role()}, Route(address, address, {}, "asgi"))

    assert (gets["anyone"].status, posts["anyone"].status) == (503, 503)


def faults_in(line, gets, posts):
    for role, get in gets.items():
        post = posts[role]
        only_sees = line.is_inert and role in line.get - line.post
        yield from faults_of(f"GET by {role}", get, role in line.get)
        yield from faults_of(f"POST by {role}", post, role in line.post or only_sees)
        if only_sees and post.written - get.written:
            yield f"POST by {role} should only show the page, and wrote to {sorted(post.written)}"
        if line.is_inert and role in line.post and not post.written:
            yield f"POST by {role} wrote nothing, which proves nothing. Give it a body in rows.py."
    for allowed, outcomes in ((line.get, gets), (line.post, posts)):
        if allowed & {"owner", "owner-jwt"}:
            for role in STRANGERS & outcomes.keys() - allowed:
                if outcomes[role].status == 403:
                    yield f"{role} got 403, where someone else's row must look like none"


def faults_of(who, outcome, is_allowed):
    if outcome.status >= 500 or outcome.status == 429:
        yield f"{who} broke, or met a limit ({outcome})"
    elif outcome.got_in != is_allowed:
        yield f"{who} {'was refused' if is_allowed else 'GOT IN'} ({outcome})"
    elif not is_allowed and outcome.written:
        yield f"{who} was refused, yet wrote to {sorted(outcome.written)}"


def line_for(route, gets, posts, table):
    get, post = (
        table.cell({role for role in each if each[role].got_in}, set(each)) for each in (gets, posts)
    )
    if get == post != "-":
        post += f"  # Or {INERT}, if a POST only shows the page."
    return f"{route!s:<51} {get:<24} {post}"
