"""The choice of a file, and the controls that settle what the file leaves in doubt."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from assistant.integrations.uploads.labels import CONTROLS, column_label
from assistant.models import Upload
from orders.imports import layouts, limits, text_files
from orders.imports.amounts import read_currency
from orders.imports.errors import BadValue, FileRefused
from orders.imports.products import layouts as products
from orders.imports.products.gathering import read_shop_url
from orders.imports.text_cells import read_text
from orders.models import Order

_DETECT = ("", _("Detect automatically"))
_ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Windows-1252",
    "iso-8859-15": "ISO-8859-15",
    "mac-roman": "Mac Roman",
    "cp850": "MS-DOS 850",
    "windows-1250": "Windows-1250",
    "windows-1251": "Windows-1251",
}
_LAYOUTS = {layout.name: layout for layout in (layouts.SPREADSHEET, *layouts.LAYOUTS, *products.LAYOUTS)}
_OPTIONS = ("date_order", "decimal_mark", "currency", "encoding", "may_change_owners")
_OPTIONS_OF_PRODUCTS = ("decimal_mark", "currency", "encoding", "shop_url")


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("File of orders or products"), max_length=limits.max_length(Upload, "file_name")
    )

    def __init__(self, data: Any = None, uploaded: Any = None) -> None:
        super().__init__(data, uploaded, label_suffix="")
        help_text = _("CSV, xlsx or JSON, up to %(limit)s MB.")
        self.fields["file"].help_text = help_text % {"limit": limits.FILE_MEGABYTES}
        self.fields["file"].widget.attrs = {
            "data-most-bytes": limits.FILE_MEGABYTES * 1_000_000,
            "data-too-large": text_files.too_large(),
        }

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        try:
            text_files.check_size(file.size or 0)
        except FileRefused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return file


class ReadingForm(forms.Form):
    date_order = forms.ChoiceField(
        required=False,
        choices=[
            _DETECT,
            ("day-first", _("Day first: 03/04 is 3 April")),
            ("month-first", _("Month first: 03/04 is 4 March")),
        ],
    )
    decimal_mark = forms.ChoiceField(
        required=False, choices=[_DETECT, ("point", _("Point: 1,234.50")), ("comma", _("Comma: 1.234,50"))]
    )
    currency = forms.CharField(
        required=False,
        max_length=3,
        widget=forms.TextInput({"size": 6, "placeholder": "EUR"}),
        help_text=_("For rows that name none."),
    )
    encoding = forms.ChoiceField(
        required=False,
        choices=[_DETECT, *_ENCODINGS.items()],
        help_text=_("Change it if accents look wrong."),
    )
    may_change_owners = forms.BooleanField(
        required=False,
        help_text=_("An order that is stored under another e-mail address then goes to the one in the file."),
    )
    shop_url = forms.CharField(required=False, widget=forms.URLInput({"placeholder": "https://"}))
    source = forms.CharField(
        max_length=limits.max_length(Upload, "source"),
        help_text=_("With several shops, give each its own name and keep to it. Else leave this as it is."),
    )

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data, initial={"source": upload.source, **upload.options}, label_suffix="")
        self._upload = upload
        self._asked_for = upload.findings.get("controls", [])
        self._options = _OPTIONS_OF_PRODUCTS if upload.holds_products else _OPTIONS
        self.fields = {name: self.fields[name] for name in (*self._options, "source")}
        for name, field in self.fields.items():
            field.label = CONTROLS[name]
        remembered: dict[str, str] = next(iter(upload.findings.get("remembered", {}).values()), {})
        self._positions = upload.options.get("positions") or remembered
        self._layout = _LAYOUTS.get(upload.findings.get("format", ""))
        # A shop's export has dozens of columns that matter to nobody, unless one of ours is missing.
        is_mapped = self._layout in (*layouts.SHEETS, products.SPREADSHEET) or self._positions
        self._columns = upload.findings.get("columns", []) if is_mapped or self.needs_columns else []
        for index, column in enumerate(self._columns):
            if column["header"] or column["samples"]:
                self.fields[f"column_{index}"] = self._column_field(index, column)
        meanings = upload.options.get("statuses", {})
        self._words = list(dict.fromkeys([*meanings, *upload.findings.get("unknown_statuses", [])]))
        for index, word in enumerate(self._words):
            self.fields[f"status_{index}"] = forms.ChoiceField(
                label=word,
                required=False,
                initial=meanings.get(word, ""),
                choices=[("", _("Leave to staff")), *Order.Status.choices],
            )

    def _column_field(self, index: int, column: dict[str, Any]) -> forms.ChoiceField:
        assert self._layout, "Only a table has columns."
        names = dict.fromkeys(filter(None, [*self._layout.headers, column["read_as"]]))
        return forms.ChoiceField(
            label=column["header"] or _("Column %(number)s") % {"number": index + 1},
            required=False,
            initial=column["read_as"],
            choices=[("", _("Ignore")), *((name, column_label(name)) for name in names)],
        )

    @property
    def needs_columns(self) -> bool:
        return "columns" in self._asked_for

    @property
    def has_ignored_columns(self) -> bool:
        return any(column["samples"] and not column["read_as"] for column in self._columns)

    def columns(self) -> list[tuple[forms.BoundField, list[str]]]:
        named = ((f"column_{index}", column) for index, column in enumerate(self._columns))
        return [(self[name], column["samples"]) for name, column in named if name in self.fields]

    def statuses(self) -> list[forms.BoundField]:
        return [self[f"status_{index}"] for index in range(len(self._words))]

    def questions(self) -> list[forms.BoundField]:
        """The controls that a message names. One that has been set stays in view."""
        return [self[name] for name in self._options if name in self._asked_for or self.initial.get(name)]

    def other_controls(self) -> Iterator[forms.BoundField]:
        return (self[name] for name in (*self._options, "source") if self[name] not in self.questions())

    def clean_currency(self) -> str:
        code = self.cleaned_data["currency"]
        try:
            return read_currency(code) if code else ""
        except BadValue as problem:
            raise forms.ValidationError(str(problem.in_cell(str(CONTROLS["currency"]), code))) from None

    def clean_shop_url(self) -> str:
        url = self.cleaned_data["shop_url"]
        try:
            return read_shop_url(url) if url else ""
        except BadValue as problem:
            raise forms.ValidationError(str(problem.in_cell(str(CONTROLS["shop_url"]), url))) from None

    def clean_source(self) -> str:
        name = self.cleaned_data["source"]
        try:
            return read_text(name, len(name))
        except BadValue as problem:
            raise forms.ValidationError(str(problem.in_cell(str(CONTROLS["source"]), name))) from None

    def options(self) -> dict[str, Any]:
        """Only the columns that staff chose are pinned: the others may read better in another encoding."""
        chosen = {
            name.removeprefix("column_"): self.cleaned_data[name]
            for name in self.changed_data
            if name.startswith("column_")
        }
        positions = self._positions | chosen if chosen else self._upload.options.get("positions", {})
        meanings = {word: self.cleaned_data[f"status_{index}"] for index, word in enumerate(self._words)}
        return {name: self.cleaned_data[name] for name in self._options} | {
            "positions": positions,
            "statuses": {word: status for word, status in meanings.items() if status},
        }
