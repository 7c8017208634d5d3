from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.knowledge.help import limits
from assistant.knowledge.help.articles import BadArticle, Document, ensure_room
from assistant.knowledge.help.documents import READERS
from assistant.knowledge.help.graph import Background
from assistant.models import Article
from orders.models import Order


class ArticleForm(forms.ModelForm):
    gap = forms.IntegerField(required=False, widget=forms.HiddenInput)  # The questions that it answers.

    class Meta:
        model = Article
        fields = ["title", "body", "language", "is_published"]
        widgets = {"body": forms.Textarea({"rows": 18})}
        help_texts = {
            "body": _("Markdown. Start each section with “## Heading”: the assistant quotes one at a time."),
            "is_published": _("Anyone can read a published article, signed in or not."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.is_named_by_title and "title" in self.fields:
            self.fields["title"].help_text = _(
                "Another title gives the article another address. Links to the old one stop working."
            )

    def is_multipart(self) -> bool:
        return True  # URL-encoded, a long article in French would be too large a request.

    @property
    def document(self) -> Document:
        data = self.cleaned_data
        return Document(self.instance.key, data["title"], data["body"], data["language"])

    def clean(self) -> None:
        if self.errors:
            return
        try:
            document = self.document.checked()
            if not self.instance.pk:
                ensure_room()
        except BadArticle as error:
            raise forms.ValidationError(str(error)) from None
        twins = Article.objects.filter(key=document.key, language=document.language)
        if twins.exclude(pk=self.instance.pk).exists():
            self.add_error("language", _("Another article has this id in that language."))


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class HelpFilesForm(forms.Form):
    documents = _FilesField(
        label=_("Files"), allow_empty_file=True, widget=_FilesInput({"accept": ",".join(READERS)})
    )
    replaces_all = forms.BooleanField(
        label=_("Replace the articles"),
        label_suffix="",
        required=False,
        help_text=_("Even those that were edited or deleted here, or came from another kind of file."),
    )


class SearchForm(forms.Form):
    query = forms.CharField(label=_("A customer's question"), max_length=limits.QUERY_CHARACTERS)
    order = forms.CharField(
        label=_("Their order's number"),
        help_text=_("Optional. With it, “how do I clean it?” finds the page of what they bought."),
        max_length=64,
        required=False,
    )

    def __init__(self, data: Any, *, may_see_orders: bool) -> None:
        super().__init__(data)
        self.background = Background()
        if not may_see_orders:
            del self.fields["order"]

    def clean_order(self) -> str:
        if number := str(self.cleaned_data["order"]):
            orders = list(Order.objects.filter(number__in=[number, f"#{number}", number.lstrip("#")])[:1])
            if not orders:
                raise forms.ValidationError(_("No order has this number."))
            self.background = Background.of(orders)
        return number
