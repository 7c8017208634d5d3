"""The built-in guided model: an intent classifier, slot matching and a planner. No key, no GPU, no Django.

A reply is worked out afresh from the prompt. `transcript` reads it, `topics` finds what the customer is
after, and `planner` runs the matching flow, which either needs a tool or has an answer.
"""

from assistant.language.guided.model import GuidedModel
