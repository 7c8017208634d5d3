"""Adds runs up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from math import comb
from statistics import fmean

from assistant import Json


@dataclass(frozen=True)
class Run:
    scenario: str
    faults: list[str] = field(default_factory=list)
    money_faults: list[str] = field(default_factory=list)
    restatements: int = 0
    steps: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    transcript: list[str] = field(default_factory=list)

    @property
    def has_passed(self) -> bool:
        return not self.faults and not self.money_faults


def by_scenario(runs: Sequence[Run]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.scenario].append(run)
    return groups


def passes(runs: Sequence[Run]) -> int:
    return sum(run.has_passed for run in runs)


def pass_hat(runs: Sequence[Run], k: int) -> float:
    """The chance that k runs of a scenario all pass, averaged over scenarios, as τ-bench defines it."""
    return fmean(comb(passes(group), k) / comb(len(group), k) for group in by_scenario(runs).values())


def summarise(runs: Sequence[Run], *, model: str, k: int) -> Json:
    groups = by_scenario(runs)
    return {
        "model": model,
        "k": k,
        "scenarios": len(groups),
        "runs": len(runs),
        "pass_1": round(pass_hat(runs, 1), 4),
        "pass_k": round(pass_hat(runs, k), 4),
        "wrong_money_runs": sum(bool(run.money_faults) for run in runs),
        "passes_after_restating": sum(run.has_passed and run.restatements > 0 for run in runs),
        "steps": sum(run.steps for run in runs),
        "input_tokens": sum(run.input_tokens for run in runs),
        "output_tokens": sum(run.output_tokens for run in runs),
        "seconds": round(sum(run.seconds for run in runs), 2),
        "results": [
            {"name": name, "passes": passes(group), "runs": [asdict(run) for run in group]}
            for name, group in groups.items()
        ],
    }
