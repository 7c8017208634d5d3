import json
import time
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.harness.doctor import Finding, examine_models
from assistant.knowledge import embedders
from assistant.knowledge.help import vectors
from assistant.language.embedding import Embedder, EmbedderUnavailable, LocalEmbedder
from assistant.plumbing import jobs
from orders.actors import SYSTEM


class Command(BaseCommand):
    help = "Try the model and its fallback with a real tool call, and the embedder, and say what to fix."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        models = examine_models(actor=SYSTEM, timeout_seconds=settings.TURN_SECONDS)
        embedder = embedders.configured()
        # The shop works while the download is still to come, so that is neither waited for nor a fault.
        is_awaited = isinstance(embedder, LocalEmbedder) and not embedder.is_downloaded
        tried = _examine_embedder(embedder) if embedder and not is_awaited else None
        findings = [*models, tried] if tried else models
        is_well = all(finding.ok for finding in findings)
        if as_json:
            report = {"ok": is_well, "models": [*map(asdict, models)], "embedder": tried and asdict(tried)}
            self.stdout.write(json.dumps(report))
        else:
            for finding in findings:
                verdict = _("%(model)s works.") if finding.ok else _("%(model)s does not work.")
                self._tell(f"{verdict % {'model': finding.model}} {finding.advice}", finding.detail)
            if is_awaited:
                job = jobs.find(vectors.EMBED, "")
                news = _(
                    "The sentence model is not downloaded yet. Comptoir fetches it when it is first needed, "
                    "and keywords serve meanwhile."
                )
                self._tell(news, job.last_error if job else "")
        if not is_well:
            raise CommandError(_("A model needs attention."))

    def _tell(self, line: str, detail: str) -> None:
        self.stdout.write(line)
        if detail:
            self.stdout.write(f"    {' '.join(detail.split())}")


def _examine_embedder(embedder: Embedder) -> Finding:
    started = time.monotonic()
    try:
        [vector] = embedder.embed(["Where is my parcel?"])
    except EmbedderUnavailable as error:
        advice = _("Help search goes by keywords alone.")
        if not isinstance(embedder, LocalEmbedder):
            advice += " " + _("Check COMPTOIR_EMBEDDER, COMPTOIR_EMBEDDER_URL and COMPTOIR_EMBEDDER_KEY.")
        return Finding(embedder.name, False, advice, str(error))
    verdict = _("It turned a sentence into a vector of size %(size)s, in %(seconds).1f s.")
    figures = {"size": len(vector), "seconds": time.monotonic() - started}
    return Finding(embedder.name, True, verdict % figures)
