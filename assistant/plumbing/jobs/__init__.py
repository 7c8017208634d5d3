"""Work that waits on something slow or unsure, with retries; and the chores of each round of upkeep."""

from assistant.plumbing.jobs.declaration import CHORES, GiveUp, TryAgain, chore, job
from assistant.plumbing.jobs.running import due_jobs, run_job
from assistant.plumbing.jobs.scheduling import enqueue, find, job_due
