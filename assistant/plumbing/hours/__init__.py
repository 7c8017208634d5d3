"""When the team is there, and so by when a customer is promised an answer."""

from assistant.plumbing.hours.deadlines import (
    deadline_before_shipping,
    decision_deadline,
    end_of,
    reply_deadline,
    team_back_at,
    urgent_before_shipping,
    urgent_deadline,
    written,
)
from assistant.plumbing.hours.schedule import Schedule
