"""The same conversations, split by topic and by agent. Each table's rows add up to its last one."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from assistant.backoffice.dashboard.charts import NOTHING, duration, number, share
from assistant.backoffice.pages import name_of
from assistant.dashboard.periods import Figures
from assistant.dashboard.tally import ASSISTANT, NOBODY
from assistant.models import Topic


class Cell(NamedTuple):
    value: str
    base: str = ""  # What it is a share, or a median, of.


class Line(NamedTuple):
    name: str
    cells: list[tuple[str, Cell]]  # Each with its heading, which a phone shows beside it.
    inbox_filter: str = ""


class Breakdown(NamedTuple):
    lines: list[Line]
    total: Line


def by_topic(whole: Figures) -> Breakdown:
    def cells(figures: Figures, count: int) -> list[tuple[str, Cell]]:
        return [
            (_("Conversations"), Cell(number(count))),
            (_("Resolved without a person"), part_of(figures["resolved_alone"], count)),
            (_("Time to reply, assistant"), _wait(figures, "assistant")),
            (_("Time to reply, staff"), _wait(figures, "staff")),
            (_("Customer's verdict: solved"), _verdict(figures)),
        ]

    names = dict(Topic.choices)
    lines = [
        Line(str(names.get(topic, topic)), cells(figures, figures["conversations"]), f"topic={topic}")
        for topic, figures in _busiest_first(whole.split_by("topic"))
    ]
    return Breakdown(lines, Line(_("Total"), cells(whole, whole.total("outcome"))))


def by_agent(whole: Figures) -> Breakdown:
    def cells(figures: Figures) -> list[tuple[str, Cell]]:
        return [
            (_("Conversations"), Cell(number(figures["conversations"]))),
            (_("Closed by them"), Cell(number(figures["closed"]))),
            (_("Time to reply, staff"), _wait(figures, "staff")),
            (_("Customer's verdict: solved"), _verdict(figures)),
        ]

    parts = whole.split_by("agent")
    others = {NOBODY: _("Needed a person, nobody answered"), ASSISTANT: _("Assistant alone")}
    staff = {str(each.pk): each for each in User.objects.filter(pk__in=filter(str.isdigit, parts))}
    lines = [
        Line(_name(staff.get(key)), cells(figures), f"assignee={key}" if key in staff else "")
        for key, figures in _busiest_first(parts)
        if key not in others
    ]
    lines += [Line(name, cells(parts[key])) for key, name in others.items() if key in parts]
    return Breakdown(lines, Line(_("Total"), cells(Figures.sum_of(parts.values()))))


def part_of(count: int, total: int) -> Cell:
    if not total:
        return Cell(NOTHING)
    base = _("%(count)s of %(total)s") % {"count": number(count), "total": number(total)}
    return Cell(share(count, total), base)


def _busiest_first(parts: dict[str, Figures]) -> Sequence[tuple[str, Figures]]:
    return sorted(parts.items(), key=lambda pair: (-pair[1]["conversations"], pair[0]))


def _wait(figures: Figures, who: str) -> Cell:
    count, median, _ninetieth = figures.waits(f"reply:{who}")
    return Cell(duration(median), _("median of %(count)s") % {"count": number(count)} if count else "")


def _verdict(figures: Figures) -> Cell:
    return part_of(figures["verdict:solved"], figures.total("verdict"))


def _name(agent: User | None) -> str:
    if agent is None:
        return _("A former colleague")
    return name_of(agent) if agent.is_active else _("%(name)s (deactivated)") % {"name": name_of(agent)}
