"""Has the history made once for a data folder, in a child process, since it moves the clock."""

import logging
import os
import subprocess
import sys
from dataclasses import replace
from datetime import date
from threading import Thread

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from assistant.demo.history.playing import play
from assistant.demo.history.progress import Progress
from assistant.demo.history.stories import midnight
from assistant.harness.runtime.sweeper import invented_past

logger = logging.getLogger(__name__)


def is_wanted() -> bool:
    progress = Progress.read()
    return settings.DEMO_DAYS > 0 and not (progress and progress.is_finished)


def start_child() -> None:
    """Call it before the server starts."""
    invented_past.begin(midnight(date.fromisoformat(_begun().end)))
    command = [sys.executable, "-P", "-m", "assistant.demo.history"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    child = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE)
    Thread(target=_await, args=(child,), name="history", daemon=True).start()


def make_once() -> None:
    """Play the invented history. It moves the clock, so call it only in a process that serves nobody."""
    with FileLock(settings.DATA_DIR / "history.lock"):
        if is_wanted():
            progress = _begun()
            play(date.fromisoformat(progress.end), progress.days)
            replace(progress, is_finished=True).save()


def _begun() -> Progress:
    if not (progress := Progress.read()):
        progress = Progress(timezone.localdate().isoformat(), settings.DEMO_DAYS)
        progress.save()
    return progress


def _await(child: subprocess.Popen[bytes]) -> None:
    if child.wait():
        logger.warning("The demo's history is unfinished. It will go on at the next start.")
    invented_past.end()
