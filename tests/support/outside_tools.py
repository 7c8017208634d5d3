"""A tool that calls out, and plays what a test tells it to."""

from collections import deque

from django.db import connection

from assistant.language.llm.types import ToolSpec
from assistant.tools import Audience, Permission, Terms, Tool
from tests.support.scripted import call, say

NAME = "redirect_parcel"
SCHEMA = {"type": "object", "properties": {"address": {"type": "string", "title": "New address"}}}
ARGUMENTS = {"address": "3 rue des Lilas"}


class Killed(BaseException):
    """No handler of the product sees it, as none sees a SIGKILL."""


class Carrier:
    def __init__(self):
        self.calls, self.keys, self.held_a_connection, self._answers = [], [], [], deque()
        spec, assess = ToolSpec(NAME, "Redirect a parcel.", SCHEMA), lambda _caller, /, **given: Terms(given)
        self.tool = Tool(
            spec,
            Permission.READ,
            "Asking",
            self._run,
            assess,
            Audience.ANYONE,
            calls_out=True,
            title="Redirection",
        )

    def will(self, *answers):
        """Each is returned, raised, or called for what to return."""
        self._answers.extend(answers)

    def _run(self, caller, /, **arguments):
        self.calls.append(arguments)
        self.keys.append(caller.request_id)
        self.held_a_connection.append(connection.connection is not None)
        answer = self._answers.popleft() if self._answers else {"ticket": "T-1"}
        if isinstance(answer, BaseException):
            raise answer
        return answer() if callable(answer) else answer


def ask(chat, model, arguments=ARGUMENTS):
    """The latest card, if there is one."""
    model.will(call(NAME, **arguments), say("There."))
    return next(reversed(chat.say("Send it elsewhere.")["requests"]), None)
