"""Production: the same functions as the embedded threads run, as Celery tasks.

The first part of a task's name, or of a job's kind, is its queue.
Each task is safe to lose and safe to deliver twice.
"""

from typing import Any

from celery import shared_task, signals
from django.conf import settings

from assistant.conversations.log import turn_due
from assistant.harness.runtime import sweeper
from assistant.harness.runtime.dispatch import places, run_next_turn
from assistant.harness.runtime.threads import Threads, repeat
from assistant.harness.runtime.turns import warm_up
from assistant.plumbing import broker, jobs

# By then the sweeper has queued the work again, so a backlog does not fill up with copies.
STALE_TASK_SECONDS = 30


@shared_task(name="turns.run")
def run_turn() -> None:
    if run_next_turn():
        enqueue_turn()  # Not a loop, so that the other queues get the thread too, and the worker can stop.


@shared_task(name="jobs.run")
def run_job(job_id: int) -> None:
    jobs.run_job(job_id)


@shared_task(name="periodic.sweep")
def sweep() -> None:
    sweeper.sweep(enqueue_turn, enqueue_job)


@shared_task(name="periodic.upkeep")
def upkeep() -> None:
    sweeper.upkeep()


def enqueue_turn(*_conversation_id: object, **_: Any) -> None:
    """The task names no conversation: whoever takes it runs the turn that is next."""
    broker.attempt(lambda _redis: run_turn.apply_async(expires=STALE_TASK_SECONDS))


def enqueue_job(job_id: int, kind: str, **_: Any) -> None:
    queue = kind.partition(".")[0]
    broker.attempt(lambda _redis: run_job.apply_async([job_id], queue=queue, expires=STALE_TASK_SECONDS))


def send_work_to_workers() -> None:
    turn_due.connect(enqueue_turn)
    jobs.job_due.connect(enqueue_job)


@signals.celeryd_after_setup.connect
def start_worker(instance: Any, **_: Any) -> None:
    send_work_to_workers()
    if "turns" in instance.app.amqp.queues.consume_from and "thread" in instance.pool_cls.__module__:
        warm_up()
        _sweep_when_no_task_can()


def _sweep_when_no_task_can() -> None:
    """No task arrives while Redis is down, and none runs while slow models hold every thread."""
    threads = Threads()

    def stand_in_for_beat() -> None:
        if not broker.is_up():
            threads.sweep()
        elif places.are_all_taken:
            sweeper.sweep(enqueue_turn, enqueue_job)

    repeat(stand_in_for_beat, settings.SWEEP_SECONDS)


@signals.heartbeat_sent.connect
@signals.after_task_publish.connect
def show_life(**_: Any) -> None:
    """A worker's heartbeat or beat's task has reached Redis. A health check reads this file's age."""
    if settings.ALIVE_FILE:
        settings.ALIVE_FILE.touch()
