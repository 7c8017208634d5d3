from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from assistant.models import Job
from assistant.plumbing import jobs, metrics
from assistant.plumbing.jobs import declaration
from tests.support.jobs import run_jobs, run_jobs_later


@pytest.fixture
def declare(transactional_db):
    yield lambda work, **options: jobs.job("sync.test", **options)(work)
    del declaration.KINDS["sync.test"]


def test_a_job_asked_for_twice_runs_once_and_goes(declare):
    ran = []
    declare(ran.append)
    jobs.enqueue("sync.test", 7)
    jobs.enqueue("sync.test", 7)
    run_jobs()
    assert ran == ["7"]
    assert not Job.objects.exists()


def test_a_job_asked_for_while_it_runs_has_one_worker_and_runs_again(declare):
    steps = []

    def work(subject):
        steps.append("start")
        if len(steps) == 1:
            jobs.enqueue("sync.test", subject)
            run_jobs()
        steps.append("end")

    declare(work)
    jobs.enqueue("sync.test", 7)
    run_jobs()
    assert steps == ["start", "end", "start", "end"]


@pytest.mark.parametrize(("error", "shown"), [(jobs.TryAgain("Busy"), "Busy"), (KeyError("key"), "An unexp")])
def test_a_failing_job_waits_longer_each_time_and_is_then_given_up(declare, error, shown):
    def work(_subject):
        raise error

    given_up, waits = [], []
    declare(work, most_attempts=3, on_give_up=lambda *told: given_up.append(told))
    jobs.enqueue("sync.test", 7)
    for _attempt in range(4):
        run_jobs_later()
        due_at = Job.objects.get().due_at
        waits.append(due_at and round((due_at - timezone.now()).total_seconds() / 10))
    assert waits == [1, 2, None, None]
    assert [(subject, message[: len(shown)]) for subject, message in given_up] == [("7", shown)]


def test_a_job_that_returns_a_delay_repeats(declare):
    ran = []
    declare(lambda subject: ran.append(subject) or timedelta(minutes=5), most_attempts=1)
    jobs.enqueue("sync.test", 7)
    run_jobs()
    run_jobs_later()
    assert ran == ["7", "7"]


def test_the_job_of_a_dead_worker_is_taken_over_once_its_lease_lapses(declare, caplog):
    ran, before = [], metrics.totals()["reclaims:job"]
    declare(ran.append)
    jobs.enqueue("sync.test", 7)
    Job.objects.update(attempts=1, lease_token=uuid4(), lease_until=timezone.now() + timedelta(minutes=1))
    run_jobs()
    assert not ran
    Job.objects.update(lease_until=timezone.now())
    run_jobs()
    assert ran == ["7"]
    assert "sync.test was reclaimed" in caplog.text
    assert metrics.totals()["reclaims:job"] == before + 1


def test_a_process_never_takes_its_own_live_job(declare):
    ran = []

    def work(subject):
        ran.append(subject)
        Job.objects.update(lease_until=timezone.now())
        run_jobs()

    declare(work)
    jobs.enqueue("sync.test", 7)
    run_jobs()
    assert ran == ["7"]
