"""Makes an article's passages, with their keywords and links. Vectors follow, in a job."""

from collections import Counter
from collections.abc import Iterator

from assistant.knowledge.help import names
from assistant.knowledge.help.splitting import Section, sections
from assistant.language import words
from assistant.models import Article, Link, Passage

HEADING_WEIGHT = 3  # A word of the title or heading counts as often as this.


def index_article(article: Article) -> None:
    """Call it in the transaction that changes the article, so that search never quotes what is gone."""
    article.passages.all().delete()
    if not article.is_published:
        return
    parts = [(section, text) for section in sections(article.body) for text in section.texts]
    passages = Passage.objects.bulk_create(_passage(article, section, text) for section, text in parts)
    Link.objects.bulk_create(
        Link(passage=passage, kind=kind, name=name, mentions=mentions)
        for passage, (section, _text) in zip(passages, parts, strict=True)
        for kind, counts in _named_by(passage, section)
        for name, mentions in counts.items()
    )


def keywords_of(text: str, language: str) -> list[str]:
    return words.terms(text, language) + words.codes(text)


def _passage(article: Article, section: Section, text: str) -> Passage:
    subject = keywords_of(f"{article.title} {section.heading}", article.language)
    terms = " ".join(subject * HEADING_WEIGHT + keywords_of(text, article.language))
    return Passage(article=article, heading=section.heading, anchor=section.anchor, text=text, terms=terms)


def _named_by(passage: Passage, section: Section) -> Iterator[tuple[str, Counter[str]]]:
    language = passage.article.language
    weighted = " | ".join([str(passage)] * HEADING_WEIGHT + [passage.text])
    yield Link.Kind.TOPIC, names.topics_in(weighted, language)
    yield Link.Kind.CARRIER, names.carriers_in(weighted)
    # By its code and the words of its name, not by a catalogue, so a new product needs no new link.
    yield Link.Kind.PRODUCT, Counter(words.codes(weighted) + words.terms(str(passage), language))
    yield Link.Kind.ARTICLE, Counter(section.linked_articles)
