"""Runs scenarios in a child process, which is never told where the shop's database and Redis are."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.utils.translation import gettext as _

from assistant import Json
from assistant.evaluation.scenarios import Scenario
from assistant.evaluation.scores import Run
from assistant.harness.model_choice import vector_folder
from assistant.knowledge.skills.library import skill_of
from assistant.knowledge.skills.types import Skill
from assistant.models import Example, Rules, SkillSwitchedOff, StoredSkill

_CHILD = "import django; django.setup(); from assistant.evaluation.scratch_shop import main; main()"
_WITHHELD = ("COMPTOIR_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY")
# Of our own settings, only these pass. The fallback model does not: it would flatter the score.
_PASSED_ON = (
    "COMPTOIR_MODEL",
    "COMPTOIR_EMBEDDER",
    "COMPTOIR_CONTEXT",
    "COMPTOIR_SKILLS_DIR",
    "COMPTOIR_TURN_",
    "COMPTOIR_LANGUAGE",
    "COMPTOIR_TIME_ZONE",
)


class EvaluationStopped(Exception):
    pass


@dataclass(frozen=True)
class Job:
    scenarios: Sequence[Scenario]
    k: int
    wording: Json
    examples: dict[str, str]
    skills: Sequence[Skill]
    skills_off: Sequence[str]


def play_in_scratch_shop(scenarios: Sequence[Scenario], k: int) -> Iterator[list[Run]]:
    """Yield each scenario's k runs as soon as they are over."""
    rules = Rules.current()  # Its money rules are not passed on: the scenarios' amounts assume the defaults.
    wording = {name: getattr(rules, name) for name in ("shop_name", *Rules.WORDING)}
    skills, off = StoredSkill.objects.all(), SkillSwitchedOff.objects.values_list("name", flat=True)
    job = Job(scenarios, k, wording, Example.intents(), [*map(skill_of, skills)], [*off])
    with TemporaryDirectory(prefix="comptoir-evaluation-") as folder, _start_child(Path(folder)) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump(job, child.stdin)
            for _scenario in scenarios:
                yield pickle.load(child.stdout)
        except (EOFError, BrokenPipeError):
            raise EvaluationStopped(_("The evaluation stopped early; the cause is above.")) from None
        finally:
            child.kill()  # After Ctrl-C, it must not go on spending tokens.


def _start_child(folder: Path) -> subprocess.Popen[bytes]:
    if vectors := vector_folder():  # Shared, or each evaluation would embed the examples again.
        with suppress(OSError):
            vectors.mkdir(exist_ok=True)
            (folder / vectors.name).symlink_to(vectors, target_is_directory=True)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _CHILD],
        env=_environment(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def _environment(folder: Path) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_PASSED_ON) or not name.startswith(_WITHHELD)
    }
    import_paths = [str(settings.PACKAGE_DIR.parent), os.environ.get("PYTHONPATH", "")]
    return inherited | {
        "COMPTOIR_DATA_DIR": str(folder),
        "COMPTOIR_ENV_FILE": os.devnull,  # It has been read already, and would bring DATABASE_URL back.
        "COMPTOIR_GUIDED_FALLBACK": "0",
        "COMPTOIR_MESSAGES_PER_CUSTOMER": "1000",  # A long scenario is played in seconds.
        "DJANGO_SETTINGS_MODULE": "assistant.config.settings",
        "PYTHONPATH": os.pathsep.join(filter(None, import_paths)),
    }
