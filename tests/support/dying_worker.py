"""A real worker that kills itself just before or just after a turn's Nth commit: `before|after N`."""

import os
import signal
import sys
from contextlib import contextmanager
from importlib import import_module
from itertools import count

import django

from assistant.config.cli import main

if __name__ == "__main__":
    when, fatal_commit = sys.argv[1], int(sys.argv[2])
    os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.config.settings"
    django.setup()
    turn = import_module("assistant.harness.turn")
    fenced, commits = turn.fenced, count(1)

    def die_if(is_fatal):
        if is_fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def fatally_fenced(conversation):
        is_fatal = next(commits) == fatal_commit
        with fenced(conversation) as locked:
            yield locked
            die_if(is_fatal and when == "before")
        die_if(is_fatal)

    turn.fenced = fatally_fenced
    sys.argv[1:] = ["worker"]
    main()
