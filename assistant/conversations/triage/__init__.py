"""Works out what each conversation is about now, and whether it comes first. It spends no token."""

from assistant.conversations.triage.corrections import correct_matter
from assistant.conversations.triage.matters import TOPICS_OF_KINDS, Correction
from assistant.conversations.triage.updating import as_it_was, bring_up_to_date, catch_up, warm_up
