from assistant.knowledge.help.articles import Document, import_article
from assistant.knowledge.help.search import search
from orders.actors import SYSTEM


def add_article(key, title, body, language="en"):
    return import_article(Document(key, title, body, language), actor=SYSTEM)[0]


def found(query, language="en", **options):
    return [passage.article.key for passage in search(query, language=language, **options).passages]
