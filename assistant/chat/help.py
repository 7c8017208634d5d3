"""The help articles, which anyone may read."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from assistant.chat.pages import shop_context
from assistant.knowledge.help import markup
from assistant.knowledge.help.graph import linked_articles
from assistant.models import Article


@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    """In the reader's language, if the shop has any help in it."""
    articles = Article.objects.filter(is_published=True).defer("body").order_by("title")
    listed = articles.filter(language=get_language()) or articles
    return render(request, "chat/help.html", {**shop_context(), "articles": listed})


@require_safe
def article(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Article, slug=slug, is_published=True)
    addresses = {name: each.get_absolute_url() for name, each in linked_articles(found).items()}
    context = {"article": found, "body": markup.render(found.body, addresses)}
    return render(request, "chat/article.html", shop_context() | context)
