import json
from argparse import ArgumentParser, ArgumentTypeError
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.evaluation import intents
from assistant.evaluation.case_files import read_rows
from assistant.evaluation.isolation import EvaluationStopped, play_in_scratch_shop
from assistant.evaluation.readiness import wait_for
from assistant.evaluation.report import scenario_report, summary_report
from assistant.evaluation.scenario_files import SHIPPED, FaultyFile, load_scenarios
from assistant.evaluation.scenarios import Scenario
from assistant.evaluation.scores import Run, summarise
from assistant.evaluation.search import evaluate_search, search_report
from assistant.harness.model_choice import guided_model


class Command(BaseCommand):
    help = "Measure the configured model, without touching the shop's data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subjects = parser.add_subparsers(dest="subject", required=True)
        scenarios = subjects.add_parser("scenarios", help="play conversations, and judge their records")
        scenarios.add_argument(
            "paths", nargs="*", type=Path, metavar="PATH", help="YAML files or folders (default: built-in)"
        )
        scenarios.add_argument("-k", type=_positive, default=1, metavar="N", help="runs of each (default: 1)")
        scenarios.add_argument(
            "--only", action="append", metavar="NAME", help="a name, or a pattern such as 'fr-*'; repeatable"
        )
        labelled = subjects.add_parser("intents", help="see how the guided model reads labelled messages")
        labelled.add_argument(
            "path", nargs="?", type=Path, metavar="FILE", help="JSON Lines (default: built-in)"
        )
        search = subjects.add_parser("search", help="search the shop's help, and count the right articles")
        search.add_argument("file", type=Path, metavar="FILE", help='JSON Lines: {"query", "relevant"}')
        search.add_argument("--no-graph", action="store_false", dest="use_graph", help="for comparison")
        for subject in (scenarios, labelled, search):
            subject.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, subject: str, **options: Any) -> None:
        evaluate = getattr(self, f"_{subject}")
        try:
            evaluate(**options)
        except (FaultyFile, EvaluationStopped) as error:
            if options["as_json"]:
                self.stdout.write(json.dumps({"error": str(error)}))
            raise CommandError(error) from None

    def _intents(self, path: Path | None, as_json: bool, **_: Any) -> None:
        rows, model = read_rows(path or intents.SHIPPED, intents.ROW), guided_model()
        wait_for(model)
        scores = intents.measure(rows, model)
        self.stdout.write(json.dumps(scores) if as_json else intents.report(scores))

    def _scenarios(self, paths: list[Path], k: int, only: list[str] | None, as_json: bool, **_: Any) -> None:
        scenarios = _chosen(load_scenarios(paths or [SHIPPED]), only or ["*"])
        progress = self.stderr if as_json else self.stdout
        runs: list[Run] = []
        for group in play_in_scratch_shop(scenarios, k):
            progress.write(scenario_report(group), style_func=str)
            progress.flush()
            runs += group
        summary = summarise(runs, model=settings.MODEL, k=k)
        self.stdout.write(json.dumps(summary) if as_json else f"\n{summary_report(summary)}")

    def _search(self, file: Path, use_graph: bool, as_json: bool, **_: Any) -> None:
        rows, summary = evaluate_search(file, use_graph=use_graph)
        self.stdout.write(json.dumps(summary) if as_json else search_report(rows, summary))


def _chosen(scenarios: list[Scenario], patterns: list[str]) -> list[Scenario]:
    for pattern in patterns:
        if not any(fnmatchcase(scenario.name, pattern) for scenario in scenarios):
            raise EvaluationStopped(_("No scenario is named “%(name)s”.") % {"name": pattern})
    return [each for each in scenarios if any(fnmatchcase(each.name, pattern) for pattern in patterns)]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(_("use a whole number from 1 up"))
    return int(text)
