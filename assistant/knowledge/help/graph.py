"""One hop, from what a question or the customer's order names to the passages that name it too."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Sum

from assistant.knowledge.help import markup, names
from assistant.knowledge.help.indexing import HEADING_WEIGHT
from assistant.knowledge.help.questions import Question
from assistant.knowledge.help.stamps import stamps
from assistant.knowledge.help.vocabulary import Vocabulary, vocabularies
from assistant.language import words
from assistant.models import Article, Link
from orders.models import Line, Order

MAX_LINES = 20
RECENT_LINES = 2000
SATURATION = 2.0  # BM25's k1, for topics.
LEAST_SHARE_OF_A_NAME = 0.3


@dataclass(frozen=True)
class Purchase:
    sku: str
    title: str


@dataclass(frozen=True)
class Background:
    """What the customer may mean by "it" and by "the driver"."""

    purchases: Sequence[Purchase] = ()
    carriers: Collection[str] = ()

    @classmethod
    def of(cls, orders: Sequence[Order]) -> "Background":
        lines = [line for order in orders for line in order.lines.all()][:MAX_LINES]
        numbers = (shipment.tracking_number for order in orders for shipment in order.shipments.all())
        return cls(
            [Purchase(line.sku, line.title) for line in lines], {*map(names.carrier_of, numbers)} - {""}
        )


def hop_from(
    question: Question, background: Background, known: dict[str, Vocabulary]
) -> dict[str, dict[int, float]]:
    """Links between articles are not followed: when measured, they helped no search."""
    # A question on delivery or payment has the same answer whatever was bought.
    is_on_policy = question.topics and question.topics.isdisjoint(names.topics_of_products())
    topics = by_topic(question, known)
    products = {} if is_on_policy else by_product(background.purchases, known)
    is_about_it = bool(products.keys() & topics.keys()) and not _names_a_subject(question)
    return {
        "topic": topics,
        "product": products,
        "it": {key: products[key] for key in products.keys() & topics.keys() if is_about_it},
        "carrier": by_carrier(background.carriers),
    }


def _names_a_subject(question: Question) -> bool:
    """As "how do I clean the mirror?" does, and "how do I clean it?" does not."""
    own_words = question.terms[question.language] - names.topic_terms(question.language)
    return Link.objects.filter(kind=Link.Kind.PRODUCT, name__in=own_words).exists()


def by_topic(question: Question, known: dict[str, Vocabulary]) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for passage_id, language, topic, mentions in _links(Link.Kind.TOPIC, question.topics):
        if vocabulary := known.get(language):
            share = mentions * (SATURATION + 1) / (mentions + SATURATION)
            scores[passage_id] += vocabulary.topic_rarity(topic) * share
    return scores


def by_product(purchases: Sequence[Purchase], known: dict[str, Vocabulary]) -> dict[int, float]:
    """How surely each passage is about one of these, from 0 to 1."""
    wanted = [(each, language, _name_of(each, language)) for each in purchases for language in known]
    codes = {_code_of(each) for each in purchases}
    passages_of: dict[tuple[str, str], list[int]] = defaultdict(list)
    all_words = codes.union(*(name for _purchase, _language, name in wanted))
    for passage_id, language, word, _mentions in _links(Link.Kind.PRODUCT, all_words):
        passages_of[language, word].append(passage_id)

    scores = Counter[int]()
    for purchase, language, name in wanted:
        vocabulary, shares = known[language], Counter[int]()
        whole = sum(map(vocabulary.rarity, filter(vocabulary.has, name)))
        for word in filter(vocabulary.has, name):
            shares.update(dict.fromkeys(passages_of[language, word], vocabulary.rarity(word) / whole))
        best = max(shares.values(), default=0)
        scores |= Counter(
            {key: share / best for key, share in shares.items() if share >= LEAST_SHARE_OF_A_NAME}
        )
        scores |= Counter(dict.fromkeys(passages_of[language, _code_of(purchase)], 1))
    return dict(scores)


def by_carrier(carriers: Collection[str]) -> dict[int, float]:
    """A passage that only lists carriers counts for less than one that is headed by its name."""
    links = _links(Link.Kind.CARRIER, carriers)
    return {passage_id: min(mentions / HEADING_WEIGHT, 1) for passage_id, _language, _name, mentions in links}


def linked_articles(source: Article) -> dict[str, Article]:
    """The articles that one links to, by the name in the link. Its own language wins a tie."""
    if not (wanted_names := set(_named_in(source, Link.Kind.ARTICLE))):
        return {}
    articles = Article.objects.filter(is_published=True).only("key", "slug", "title", "language")
    found: dict[str, Article] = {}
    for article in sorted(articles, key=lambda each: each.language == source.language):
        found |= dict.fromkeys({article.slug, markup.short_name(article.key)} & wanted_names, article)
    return found


def describe(article: Article) -> dict[str, Any]:
    """An article's links, for staff to read. Its products are sought in the latest orders."""
    if not (passage_ids := set(article.passages.values_list("pk", flat=True))):
        return {}
    known, named = vocabularies(stamps().text), set(_named_in(article, Link.Kind.PRODUCT))
    sold = dict.fromkeys(Line.objects.order_by("-pk").values_list("sku", "title")[:RECENT_LINES])
    purchases = (Purchase(sku, title) for sku, title in sold)
    likely = [each for each in purchases if named & {_code_of(each), *_name_of(each, article.language)}]
    return {
        "passages": len(passage_ids),
        "products": [
            each.title for each in likely[:MAX_LINES] if passage_ids & by_product([each], known).keys()
        ],
        "carriers": [name.title() for name in _named_in(article, Link.Kind.CARRIER)],
        "topics": [
            names.topic_label(name, article.language) for name in _named_in(article, Link.Kind.TOPIC)[:3]
        ],
        "articles": [each.title for each in linked_articles(article).values()],
    }


def _named_in(article: Article, kind: str) -> list[str]:
    """The most often named first."""
    links = Link.objects.filter(kind=kind, passage__article=article).values_list("name")
    return [name for name, _total in links.annotate(total=Sum("mentions")).order_by("-total", "name")]


def _links(kind: str, wanted: Collection[str]) -> list[tuple[int, str, str, int]]:
    links = Link.objects.filter(kind=kind, name__in=wanted)
    return list(links.values_list("passage", "passage__article__language", "name", "mentions"))


def _name_of(purchase: Purchase, language: str) -> set[str]:
    return {term for term in words.terms(purchase.title, language) if term.isalpha() and len(term) > 2}


def _code_of(purchase: Purchase) -> str:
    return "".join(words.codes(purchase.sku)[:1])
