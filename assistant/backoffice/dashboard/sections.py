"""What each part of the dashboard shows."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from assistant.backoffice.dashboard import breakdowns, charts
from assistant.backoffice.dashboard.breakdowns import Breakdown, Cell
from assistant.backoffice.dashboard.charts import ColumnChart, Table, bars, duration, number
from assistant.backoffice.trace.wording import CAUSES_OF_FAULTS
from assistant.customers.presentation.cards import title_of
from assistant.customers.presentation.filters import cost, money
from assistant.dashboard.periods import Figures, Report
from assistant.dashboard.tally import TOP_PRODUCTS_A_DAY
from assistant.dashboard.vouchers import EXCHANGE
from assistant.models import Outcome, Setback
from orders.models import Line, Reason

LISTED_PRODUCTS = 10
LISTED_FAULTS = 15

Context = dict[str, Any]
Series = Mapping[str, Callable[[Figures], int]]


class Sections:
    def __init__(self, report: Report, main_currency: str) -> None:
        self._report, self._whole, self._main_currency = report, report.whole, main_currency
        self._labels = list(map(charts.days_of, report.columns))

    def conversations(self) -> Context:
        total = self._whole.total("outcome")
        return {
            "total": number(total),
            "resolved_alone": breakdowns.part_of(self._whole["resolved_alone"], total),
            "handed_off": breakdowns.part_of(self._whole["outcome:handed_off"], total),
            "chart": self._chart(_("Conversations"), {_("Conversations"): _total("outcome")}),
        }

    def topics(self) -> Breakdown:
        return breakdowns.by_topic(self._whole)

    def agents(self) -> Breakdown:
        return breakdowns.by_agent(self._whole)

    def failures(self) -> list[tuple[str, str, str]]:
        return [
            (each.value, str(each.label), number(self._whole[f"failed:{each}"])) for each in Setback.Cause
        ]

    def outcomes(self) -> Context:
        series = {str(each.label): _figure(f"outcome:{each}") for each in Outcome}
        counts = [(label, read(self._whole)) for label, read in series.items()]
        return {
            "bars": bars(counts, total=self._whole.total("outcome")),
            "solved_with_staff": self._whole["solved_with_staff"],
            "table": self._table(series, number),
        }

    def replies(self) -> list[Context]:
        return self._waits("reply", _("Time to first reply"))

    def decisions(self) -> list[Context]:
        return self._waits("decision", _("Time to decision"))

    def currencies(self) -> list[Context]:
        used = {name.partition(":")[0] for name in self._whole.under("vouchers")} - {self._main_currency}
        return [self._money(currency) for currency in (self._main_currency, *sorted(used))]

    def requests(self) -> list[tuple[str, str, str]]:
        """A line for each kind and currency."""
        lines = []
        for name, count in sorted(self._whole.under("done").items()):
            (tool, currency), cents = name.split(":"), self._whole[f"done_cents:{name}"]
            lines.append((title_of(tool), number(count), money(cents, currency) if cents else ""))
        return lines

    def goods(self) -> Context:
        labels = {**{each.value: str(each.label) for each in Reason}, EXCHANGE: _("Exchange (size, colour)")}
        reasons = [(label, self._whole[f"reason:{reason}"]) for reason, label in labels.items()]
        products = self._report.top_products(LISTED_PRODUCTS)

        def line_of(name: str, units: Counter[str]) -> breakdowns.Line:
            cells = [
                (label, Cell(number(units[each]) if units[each] else "")) for each, label in labels.items()
            ]
            return breakdowns.Line(name, [(_("Units"), Cell(number(units.total()))), *cells])

        lines = [line_of(_product_name(line), units) for line, units in products]
        total = line_of(_("These products"), sum((units for _line, units in products), Counter()))
        return {
            "reasons": bars(sorted(reasons, key=lambda pair: -pair[1]), total=self._whole.total("reason")),
            "products": Breakdown(lines, total),
            "kept_a_day": self._report.may_lack_products and TOP_PRODUCTS_A_DAY,
        }

    def usage(self) -> Context:
        tokens = {
            _("Input tokens"): _figure("model:input_tokens"),
            _("Output tokens"): _figure("model:output_tokens"),
        }
        cached = {_("Cached input tokens"): _figure("model:cached_tokens")}
        return {
            "tokens": number(sum(read(self._whole) for read in tokens.values())),
            "cost": cost(self._whole["model:cost_micros"]),
            "tokens_chart": self._chart(_("Tokens"), tokens, also=cached),
            "cost_chart": self._chart(_("Cost"), {_("Cost"): _figure("model:cost_micros")}, cost),
        }

    def faults(self) -> Context:
        kinds = {"error": _("Tool errors"), "guard": _("Guard hits"), "model": _("Failed model calls")}
        series = {label: _total(f"fault:{kind}") for kind, label in kinds.items()}
        commonest = sorted(self._whole.under("fault").items(), key=lambda pair: (-pair[1], pair[0]))
        causes = [(name.split(":", 2), count) for name, count in commonest[:LISTED_FAULTS]]
        return {
            "totals": [(label, number(read(self._whole))) for label, read in series.items()],
            "chart": self._chart(_("Tool errors and guard hits"), series),
            "causes": [
                (kinds[kind], CAUSES_OF_FAULTS.get(cause, cause), tool, number(count))
                for (kind, cause, tool), count in causes
            ],
            "has_more": len(commonest) > LISTED_FAULTS,
        }

    def _money(self, currency: str) -> Context:
        kinds = {
            "automatic": _("Issued automatically"),
            "staff": _("Issued by staff"),
            "cancelled": _("Of these, cancelled since"),
            "expired": _("Of these, expired since"),
        }
        if self._whole[f"vouchers:{currency}:fees"]:
            kinds["fees"] = _("Return fees, on vouchers settled")
        show = partial(money, currency=currency)
        series = [(label, _figure(f"cents:{currency}:{kind}")) for kind, label in kinds.items()]
        cents, vouchers = self._whole.under(f"cents:{currency}"), self._whole.under(f"vouchers:{currency}")
        title = _("Vouchers in %(currency)s") % {"currency": currency}
        return {
            "title": title,
            "issued": show(cents.get("automatic", 0) + cents.get("staff", 0)),
            "totals": [
                (label, number(vouchers.get(kind, 0)), show(cents.get(kind, 0)))
                for kind, label in kinds.items()
            ],
            "chart": self._chart(title, dict(series[:2]), show, also=dict(series[2:])),
        }

    def _waits(self, family: str, title: str) -> list[Context]:
        found = []
        for who, label in (("assistant", _("Assistant")), ("staff", _("Staff"))):
            count, median, ninetieth = self._whole.waits(f"{family}:{who}")
            chart = self._wait_chart(f"{title} · {label}", f"{family}:{who}")
            waits = {"median": duration(median), "ninetieth": duration(ninetieth)}
            found.append({"who": label, "count": number(count), "chart": chart, **waits})
        return found

    def _wait_chart(self, name: str, prefix: str) -> ColumnChart:
        waits = [each.waits(prefix) for each in self._report.columns.values()]
        series = [_("Median"), _("90th percentile")]
        rows = [
            (label, duration(median), duration(ninetieth), number(count))
            for label, (count, median, ninetieth) in zip(self._labels, waits, strict=True)
        ]
        stacks = [(median or 0, (ninetieth or 0) - (median or 0)) for _count, median, ninetieth in waits]
        return ColumnChart(name, series, stacks, Table([self._unit, *series, _("Measured")], rows), duration)

    def _chart(
        self, name: str, series: Series, show: Callable[[int], str] = number, also: Series | None = None
    ) -> ColumnChart:
        """What is in `also` is in the table only."""
        stacks = [[read(each) for read in series.values()] for each in self._report.columns.values()]
        return ColumnChart(name, list(series), stacks, self._table({**series, **(also or {})}, show), show)

    def _table(self, series: Series, show: Callable[[int], str]) -> Table:
        columns = zip(self._labels, self._report.columns.values(), strict=True)
        rows = [[label, *(show(read(each)) for read in series.values())] for label, each in columns]
        return Table([self._unit, *series], rows)

    @property
    def _unit(self) -> str:
        return _("Week") if self._report.period.is_by_week else _("Day")


def _figure(name: str) -> Callable[[Figures], int]:
    return lambda figures: figures[name]


def _total(prefix: str) -> Callable[[Figures], int]:
    return lambda figures: figures.total(prefix)


def _product_name(line: Line | None) -> str:
    if line is None or not (line.title or line.sku):
        return _("Unknown product")
    return f"{line.title} ({line.sku})" if line.sku else line.title
