from django.utils.translation import gettext as _

from assistant.integrations.uploads.labels import CONTROLS, column_label
from orders.imports.advice import Advice


class FormAdvice(Advice):
    """Names the page's controls in place of the command's flags, and notes which ones it has named."""

    def __init__(self) -> None:
        self.controls: set[str] = set()

    def _naming(self, control: str, message: str, **parts: object) -> str:
        self.controls.add(control)
        return message % {"control": CONTROLS[control], **parts}

    def column_name(self, column: str) -> str:
        return column_label(column)

    def ambiguous_date(self) -> str:
        return self._naming("date_order", _("can be read two ways; choose one under “%(control)s”"))

    def date_in_other_order(self, order: str) -> str:
        return self._naming("date_order", _("does not fit what is chosen under “%(control)s”"))

    def ambiguous_number(self) -> str:
        return self._naming("decimal_mark", _("can be read two ways; choose one under “%(control)s”"))

    def assumed_currency(self, currency: str) -> str:
        message = _("No currency: taken as %(currency)s. Another can be chosen under “%(control)s”.")
        return self._naming("currency", message, currency=currency)

    def other_currency(self, currency: str) -> str:
        message = _("is not an amount in %(currency)s; if the order names no currency, set “%(control)s”")
        return self._naming("currency", message, currency=currency)

    def wrong_encoding(self, line: int, encoding: str) -> str:
        message = _(
            "Line %(line)s is not %(encoding)s text. Save the file as CSV in UTF-8, or set “%(control)s”."
        )
        return self._naming("encoding", message, line=line, encoding=encoding)

    def no_header(self, rows: int, columns: str) -> str:
        message = _(
            "No header was recognised in the first %(limit)s rows. Name the columns under “%(control)s”."
        )
        return self._naming("columns", message, limit=rows)

    def missing_column(self, column: str) -> str:
        return self._naming("columns", _("If they have other names, choose them under “%(control)s”."))

    def vague_total(self, header: str) -> str:
        message = _(
            "The file has no unit price, and “%(header)s” may be the line's total or the order's. "
            "Say which under “%(control)s”."
        )
        return self._naming("columns", message, header=header)

    def other_owner(self) -> str:
        return self._naming("may_change_owners", _("If the file is right, tick “%(control)s”."))

    def unknown_statuses(self, words: str) -> str:
        message = _("Unknown statuses: %(words)s. Say what each means under “%(control)s”.")
        return self._naming("statuses", message, words=words)

    def remembered_columns(self, choices: str) -> str:
        return _("The mapping remembered for these headers was used: %(choices)s.") % {"choices": choices}

    def no_product_links(self) -> str:
        return self._naming(
            "shop_url", _("The export has no links to its products. Fill in “%(control)s” to have them made.")
        )

    def repeated_column(self) -> str:
        return self._naming("columns", _("Keep one of each under “%(control)s”."))
