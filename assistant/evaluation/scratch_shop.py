"""The child process: it reads a job, and plays each run in a shop where nothing has happened yet."""

import pickle
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, redirect_stdout

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from assistant.evaluation.isolation import Job
from assistant.evaluation.play import play
from assistant.evaluation.readiness import wait_for
from assistant.evaluation.scenarios import Scenario
from assistant.evaluation.scores import Run
from assistant.gate.rules import change_rules
from assistant.harness.model_choice import guided_model
from assistant.knowledge.skills.actions import add_skill, switch_skill
from assistant.language.guided import GuidedModel
from assistant.models import Example
from orders.actors import SYSTEM


def main() -> None:
    job, results = pickle.load(sys.stdin.buffer), sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A stray print must not end up among the results.
        for runs in _play_all(job):
            pickle.dump(runs, results)
            results.flush()


def _play_all(job: Job) -> Iterator[list[Run]]:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA journal_mode=WAL")
    call_command("migrate", verbosity=0, interactive=False)
    change_rules(actor=SYSTEM, **job.wording)
    for skill in job.skills:
        add_skill(skill, actor=SYSTEM)
    for name in job.skills_off:
        switch_skill(name, is_on=False, actor=SYSTEM)
    if GuidedModel.name == settings.MODEL:
        Example.objects.bulk_create(
            Example(text=text, intent=intent) for text, intent in reversed(job.examples.items())
        )
        wait_for(guided_model())
    with closing(sqlite3.connect(":memory:")) as new_shop:
        _database().backup(new_shop)
        for scenario in job.scenarios:
            yield [_play_afresh(scenario, new_shop) for _run in range(job.k)]


def _play_afresh(scenario: Scenario, new_shop: sqlite3.Connection) -> Run:
    """Rate limits, daily caps and the threshold all count rows, so none remembers an earlier run."""
    new_shop.backup(_database())
    return play(scenario)


def _database() -> sqlite3.Connection:
    connection.ensure_connection()
    assert isinstance(connection.connection, sqlite3.Connection)
    return connection.connection
