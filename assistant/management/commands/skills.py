import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from assistant.customers.presentation.skills import SkillReport, reports_on
from assistant.knowledge.skills.folders import read_shelf, read_skill
from assistant.knowledge.skills.library import Library, fresh_library
from assistant.knowledge.skills.types import Problem, Source
from assistant.knowledge.skills.uploads import read_upload


class Command(BaseCommand):
    help = "List the shop's skills, with their cost and their faults. Given a path, check that skill alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, help="a SKILL.md, a zip, or a folder of one or several"
        )
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON value")

    def handle(self, *args: Any, path: Path | None, as_json: bool, **options: Any) -> None:
        library = _alone(path) if path else fresh_library()
        reports = reports_on(library)
        if as_json:
            faults = [{"file": fault.file, "cause": fault.cause} for fault in library.faults]
            self.stdout.write(json.dumps({"skills": [*map(_described, reports)], "faults": faults}))
        else:
            for report in reports:
                state = pgettext("skill", "On") if report.is_on else pgettext("skill", "Off")
                origin = path or report.skill.source.label
                self.stdout.write(f"{report.skill.name} · {state} · {origin}")
                for line in (report.cost, *report.precedence, *report.warnings):
                    self.stdout.write(f"    {line}")
        if library.faults:
            raise CommandError("\n".join([_("Skills that are not loaded"), *map(str, library.faults)]))


def _alone(path: Path) -> Library:
    try:
        if path.is_dir() and (shelf := read_shelf(path, Source.FOLDER)).skills:
            return Library(shelf.skills, frozenset(), shelf.faults)
        if path.is_dir():
            skill = read_skill(path)
        elif path.is_file():
            with path.open("rb") as file:
                skill = read_upload(file, str(path))
        else:
            raise Problem(_("There is no such file or folder."))
    except OSError as error:
        raise CommandError(error) from None
    except Problem as problem:
        return Library((), frozenset(), (problem.at(problem.file or str(path)),))
    return Library((replace(skill, source=Source.FOLDER),), frozenset(), ())


def _described(report: SkillReport) -> dict[str, Any]:
    return {
        "name": report.skill.name,
        "description": report.skill.description,
        "source": report.skill.source,
        "on": report.is_on,
        "hides": report.hides,
        "files": list(report.skill.files),
        "listed_tokens": report.listed_tokens,
        "loaded_tokens": report.loaded_tokens,
        "warnings": report.warnings,
    }
