"""Scores, as a person reads them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from assistant import Json
from assistant.evaluation.scores import Run, passes


def scenario_report(runs: Sequence[Run]) -> str:
    """One scenario's score, and each distinct fault."""
    faults = dict.fromkeys(fault for run in runs for fault in (*run.money_faults, *run.faults))
    return "\n      ".join([f"{passes(runs)}/{len(runs)}   {runs[0].scenario}", *faults])


def summary_report(summary: Json) -> str:
    scores = {1: summary["pass_1"], summary["k"]: summary["pass_k"]}
    means = {
        "steps": f"{summary['steps'] / summary['runs']:.1f}",
        "input": round(summary["input_tokens"] / summary["runs"]),
        "output": round(summary["output_tokens"] / summary["runs"]),
        "seconds": f"{summary['seconds'] / summary['runs']:.2f}",
    }
    lines = [
        _("Model: %(model)s. Scenarios: %(scenarios)s. Runs: %(runs)s.") % summary,
        "   ".join(f"pass^{k} {score:.1%}" for k, score in scores.items()),
        _("Runs in which money or goods moved wrongly: %(wrong_money_runs)s") % summary,
        _("Passes in which the customer had to restate their request: %(passes_after_restating)s") % summary,
        _("Mean per run: %(steps)s steps, %(input)s tokens in, %(output)s out, %(seconds)s s") % means,
    ]
    return "\n".join(lines)
