"""Imports the third-party libraries once, then forks a process for each command that `forks.py` sends.

It loads no settings, so each command still does that for itself. Of the product, it holds only what is slow
to load and knows nothing of Django: the guided model, and the patterns that replies are checked with.
"""

import gc
import json
import os
import runpy
import select
import socket
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module

LIBRARIES = """
    a2wsgi babel.dates babel.numbers celery.app.amqp celery.app.base celery.apps.beat celery.apps.worker
    celery.bin.celery celery.worker.consumer cryptography.fernet dateutil.parser django.contrib.admin
    django.core.management.commands.migrate django.db.backends.postgresql.psycopg_any django.test environ
    filelock fpdf holidays.countries httpcore httpx jsonschema jwt kombu.transport.redis markdown_it
    prometheus_client psycopg psycopg_pool pydantic.main pydantic.types python_calamine rapidfuzz redis segno
    spellchecker Stemmer tokenizers uvicorn yaml
    assistant.harness.assertions.figures assistant.harness.assertions.grants assistant.language.guided
"""


def import_libraries():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # A process that forks should have no threads.
    gc.disable()
    for name in LIBRARIES.split():
        with suppress(ModuleNotFoundError):
            import_module(name)
    assert not import_module("django.conf").settings.configured
    gc.freeze()  # Or each fork's first collection would copy every page.
    gc.enable()


@cache
def train_the_guided_model():
    """Once, where each server and worker would spend three seconds on it."""
    import_module("assistant.language.guided").GuidedModel().warm_up()
    gc.freeze()


def serve(channel):
    """Returns only in a fork, with what it must run. A command's pipe gets its pid, then its exit code."""
    pipes = {}
    while True:
        if select.select([channel], [], [], 0.02 if pipes else None)[0]:
            request, files, *_ = socket.recv_fds(channel, 2**17, 3)
            if not request:
                os._exit(0)
            stdout, stderr, pipe = files
            arguments, environment = json.loads(request)
            if {"serve", "worker"} & set(arguments):
                train_the_guided_model()
            if not (pid := os.fork()):
                os.setsid()
                os.write(pipe, b"%d\n" % os.getpid())
                os.dup2(stdout, 1)
                os.dup2(stderr, 2)
                for file in (channel.detach(), *files, *pipes.values()):
                    os.close(file)
                return arguments, environment
            os.close(stdout)
            os.close(stderr)
            pipes[pid] = pipe
        while pipes and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            with suppress(BrokenPipeError), os.fdopen(pipes.pop(pid), "w") as pipe:
                print(os.waitstatus_to_exitcode(status), file=pipe)


def run(arguments, environment):
    os.environ.clear()
    os.environ.update(environment)
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    import_libraries()
    run(*serve(socket.socket(fileno=int(sys.argv[1]))))
