"""The form with which staff attach a return label to a voucher."""

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.conversations.attachments.reading import FileRefused, Reading, read_file
from assistant.models import Attachment
from assistant.request_kinds.returns.labels import checked_link
from orders.actions.labels import attach_label
from orders.actors import Actor
from orders.models import Voucher
from orders.models.vouchers import LABEL_URL_CHARACTERS


class LabelForm(forms.Form):
    """Validate it before any lock is taken: opening a file can take seconds."""

    file = forms.FileField(
        label=_("A PDF or an image"),
        required=False,
        widget=forms.FileInput({"accept": "application/pdf,image/*"}),
    )
    link = forms.CharField(label=_("Or a link to it"), required=False, widget=forms.URLInput({"size": 60}))

    def clean_file(self) -> Reading | None:
        try:
            return read_file(file) if (file := self.cleaned_data["file"]) else None
        except FileRefused as error:
            raise forms.ValidationError(str(error)) from None

    def clean_link(self) -> str:
        typed = self.cleaned_data["link"]
        return checked_link(typed, most_characters=LABEL_URL_CHARACTERS) if typed else ""

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["link"]):
            raise forms.ValidationError(_("Give either a file or a link."))

    def attach_to(self, voucher: Voucher, *, actor: Actor) -> None:
        if reading := self.cleaned_data["file"]:
            ending = "pdf" if reading.kind == Attachment.Kind.PDF else "jpg"
            attach_label(voucher, ending=ending, data=reading.data, actor=actor)
        else:
            attach_label(voucher, url=self.cleaned_data["link"], actor=actor)
