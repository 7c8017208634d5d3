from django.utils import timezone

from assistant.models import Job
from assistant.plumbing import jobs


def run_jobs():
    """Run what is due, and what that makes due, as a worker would."""
    for _round in range(20):
        for job in jobs.due_jobs():
            jobs.run_job(job.pk)


def run_jobs_later():
    """As if each job's wait were over, once."""
    Job.objects.exclude(due_at=None).update(due_at=timezone.now())
    run_jobs()
