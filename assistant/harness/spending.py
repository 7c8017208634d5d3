"""Counts what models are used for, and stops at the caps. Calls that are under way may overshoot a little."""

from dataclasses import asdict
from typing import Any, NamedTuple

from django.utils import timezone

from assistant.harness.model_choice import Candidate, candidates
from assistant.harness.turn import GUESTS, Turn
from assistant.language.llm.types import Failure, ModelError, Usage
from assistant.models import TURNS_MODEL_CALL_EVENTS, Entry, Rules, Spending
from assistant.plumbing import jobs, metrics
from orders import sql

TASKS_SHARE = 3 / 4  # Of a turn's tokens, so that the main agent can still answer.
# Of the shop's caps for a day: the most that guests spend, and the end that only customers may.
GUESTS_SHARE, CUSTOMERS_RESERVE = 1 / 2, 1 / 4
NETWORK_SHARE = 1 / 10  # Of what guests may spend.
_COUNTS = ("calls", "failures", "fallbacks", "input_tokens", "cached_tokens", "output_tokens", "cost_micros")


class CapReached(ModelError):
    def __init__(self, message: str, cap: str) -> None:
        super().__init__(message)
        self.cap = cap  # The name of its field in the rules.


class _Total(NamedTuple):
    tokens: int
    cost: float


def model_scope(candidate: Candidate) -> str:
    return f"model:{candidate.model.name}"[:255]


def check_caps(turn: Turn, candidate: Candidate, tokens: int, *, is_for_a_task: bool) -> None:
    """The built-in model costs nothing, so it can still serve as the fallback once a cap is met."""
    if candidate.is_built_in:
        return
    payers = _scopes_of(turn.payer)
    today = _spent_today(*payers)
    shop, own = _total(today, *map(model_scope, candidates())), _total(today, turn.payer)
    calls = [call.data for call in turn.logged(*TURNS_MODEL_CALL_EVENTS)]
    in_turn = sum(call["input_tokens"] + call["output_tokens"] for call in calls) + tokens
    _check_shop(turn.rules, shop, tokens, in_turn / TASKS_SHARE if is_for_a_task else in_turn)
    if GUESTS in payers:
        _check_guests(turn.rules, shop, _total(today, GUESTS), own, tokens)
    else:
        _check(turn.rules, "tokens_per_customer", own.tokens + tokens)


def check_shop_caps(rules: Rules, tokens: int, *, spent_tokens: int) -> None:
    """For work that no customer pays for. With what it has `spent`, it may take as much as one turn."""
    shop = _total(_spent_today(), *map(model_scope, candidates()))
    _check_shop(rules, shop, tokens, spent_tokens + tokens)


def _spent_today(*payers: str) -> list[Spending]:
    scopes = [*payers, *map(model_scope, candidates())]
    spent = f"SELECT * FROM assistant_spending WHERE day = %s AND scope IN ({sql.places(len(scopes))})"
    return list(Spending.objects.raw(spent, [timezone.localdate(), *scopes]))  # Before each call to a model.


def _total(today: list[Spending], *among: str) -> _Total:
    rows = [row for row in today if row.scope in among]
    return _Total(sum(row.tokens for row in rows), sum(row.cost_micros for row in rows) / 1_000_000)


def _check_shop(rules: Rules, shop: _Total, tokens: int, in_turn: float) -> None:
    _check(rules, "tokens_per_turn", in_turn)
    _check(rules, "tokens_per_day", shop.tokens + tokens)
    _check(rules, "cost_per_day", shop.cost)


def _check_guests(rules: Rules, shop: _Total, guests: _Total, network: _Total, tokens: int) -> None:
    """A network's share leaves this call out, so that a small cap still lets each one begin."""
    _check(rules, "tokens_for_guests", guests.tokens + tokens)
    _check(rules, "tokens_for_guests", network.tokens / NETWORK_SHARE, "This network's share of the cap")
    for cap, by_shop, by_guests, by_network in (
        ("tokens_per_day", shop.tokens + tokens, guests.tokens + tokens, network.tokens),
        ("cost_per_day", shop.cost, guests.cost, network.cost),
    ):
        _check(rules, cap, by_shop / (1 - CUSTOMERS_RESERVE), "The guests' share of the cap")
        _check(rules, cap, by_guests / GUESTS_SHARE, "The guests' share of the cap")
        _check(rules, cap, by_network / GUESTS_SHARE / NETWORK_SHARE, "This network's share of the cap")


def _check(rules: Rules, cap: str, amount: float, what: str = "The cap") -> None:
    limit = getattr(rules, cap)
    if limit is not None and amount > limit:
        raise CapReached(f"{what} on {cap.replace('_', ' ')} ({limit}) is reached.", cap)


def _scopes_of(payer: str) -> list[str]:
    return [payer, GUESTS] if payer.startswith(GUESTS) else [payer]


@jobs.chore
def forget_networks() -> None:
    """A network's digest is of no use after its day."""
    Spending.objects.filter(scope__startswith=f"{GUESTS}:", day__lt=timezone.localdate()).delete()


def count_reply(candidate: Candidate, usage: Usage, payer: str | None) -> None:
    is_fallback = candidate.is_fallback and payer is not None
    _count(candidate, usage, payer, {"fallbacks": int(is_fallback)}, is_key_rejected=False)


def count_failure(
    candidate: Candidate, error: ModelError, entry: Entry, payer: str | None = None, *, was_sent: bool = True
) -> None:
    metrics.count_error("model")
    counts = {"failures": 1} if was_sent else {"calls": 0}  # A cap still shows as the last error.
    key = {"is_key_rejected": True} if error.failure == Failure.KEY_REJECTED else {}
    _count(candidate, error.usage or Usage(), payer, counts, last_failure_id=entry.pk, **key)


def with_rejected_keys() -> list[Candidate]:
    """The models whose key was rejected, and has not worked since."""
    return [each for each in candidates() if not each.is_built_in and _is_key_rejected(model_scope(each))]


def _is_key_rejected(scope: str) -> bool:
    latest = Spending.objects.filter(scope=scope).order_by("day").last()
    return bool(latest and latest.is_key_rejected)


def _count(
    candidate: Candidate, usage: Usage, payer: str | None, counts: dict[str, int], **state: Any
) -> None:
    """Outside the turn's transactions, since every turn of the day adds to the model's row."""
    counts = {"calls": 1, "cost_micros": candidate.cost_micros(usage)} | asdict(usage) | counts
    scope = model_scope(candidate)
    is_rejected = state["is_key_rejected"] if "is_key_rejected" in state else _is_key_rejected(scope)
    added = [timezone.localdate(), *(counts.get(name, 0) for name in _COUNTS)]
    rows = [[scope, is_rejected, state.get("last_failure_id"), *added]]
    if usage != Usage():
        metrics.add({"tokens:input": usage.input_tokens, "tokens:output": usage.output_tokens})
        rows += [[each, False, None, *added] for each in _scopes_of(payer)] if payer else []
    changes = [f"{name} = assistant_spending.{name} + excluded.{name}" for name in _COUNTS]
    changes += [f"{name} = excluded.{name}" for name in state]
    columns = ", ".join(["scope", "is_key_rejected", "last_failure_id", "day", *_COUNTS])
    places = ", ".join(f"({sql.places(len(row))})" for row in rows)
    sql.rows(
        f"""INSERT INTO assistant_spending ({columns}) VALUES {places}
        ON CONFLICT (scope, day) DO UPDATE SET {", ".join(changes)} RETURNING id""",
        *(value for row in rows for value in row),
    )
