"""Finds entries by filter and search, in a time that does not grow with the log."""

from assistant.audit.finding.filters import DECISIONS, Filters
from assistant.audit.finding.subjects import Subject, customers_called, subject_of
from assistant.audit.finding.walk import Found, Walk
