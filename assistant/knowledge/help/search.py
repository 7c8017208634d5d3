"""Hybrid search: keywords, vectors and the graph each bring candidates, and `ranking` fuses their scores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from assistant.knowledge import embedders
from assistant.knowledge.help import graph, keywords, limits, names, nearest, ranking, sureness, vectors
from assistant.knowledge.help.graph import Background
from assistant.knowledge.help.questions import Question
from assistant.knowledge.help.ranking import Candidate, Match
from assistant.knowledge.help.stamps import stamps
from assistant.knowledge.help.vocabulary import Vocabulary, vocabularies
from assistant.knowledge.help.yardstick import yardstick
from assistant.language.embedding import EmbedderUnavailable, Tokens, Vectors
from assistant.models import Embedding, Passage
from orders.sql import release_connection

CANDIDATES = 20  # From each source.
VECTORS_PER_PASSAGE = 2


@dataclass(frozen=True)
class Meaning:
    space: str
    vector: Vectors
    tokens: Tokens | None


@dataclass(frozen=True)
class Findings:
    match: Match = Match.NONE
    passages: list[Passage] = field(default_factory=list)  # To show. The match is that of the first.
    ranked: list[Candidate] = field(default_factory=list)  # Whether they answer or not.
    meaning: Meaning | None = None


def search(
    text: str, *, language: str, background: Background | None = None, use_graph: bool = True
) -> Findings:
    """`language` is the customer's usual one, for a question that is too short to show its own."""
    stamp = stamps()
    known = vocabularies(stamp.text)
    question = Question.read(text[: limits.QUERY_CHARACTERS], known, language)
    if not known or not any(question.terms.values()):
        return Findings()
    meaning = _meaning(question)
    hops = graph.hop_from(question, background or Background(), known) if use_graph else {}

    passage_ids = set(keywords.matching_passages(_rarities(question, known), CANDIDATES))
    if meaning:
        most = CANDIDATES * VECTORS_PER_PASSAGE
        passage_ids.update(nearest.nearest_passages(meaning.space, meaning.vector, most, stamp.vectors))
    for scores in hops.values():
        passage_ids.update(passage_id for passage_id, _score in Counter(scores).most_common(CANDIDATES))

    passages = Passage.objects.filter(pk__in=passage_ids, article__language__in=known)
    candidates = [
        Candidate.of(passage, question, known[passage.article.language])
        for passage in passages.select_related("article").defer("article__body")
    ]
    for candidate in candidates:
        candidate.signals |= {hop: scores.get(candidate.passage.pk, 0) for hop, scores in hops.items()}
    on_topic = _compare(candidates, meaning, stamp.vectors) if meaning else 0
    candidates.sort(key=lambda candidate: -candidate.score)
    if not ranking.is_near(candidates, question, on_topic):
        return Findings(ranked=candidates, meaning=meaning)
    best, coverage, shown = ranking.choose(candidates, question)
    is_sure = sureness.is_sure(best, coverage, candidates, question, meaning.vector if meaning else None)
    return Findings(Match.GOOD if is_sure else Match.WEAK, shown, candidates, meaning)


def languages() -> list[str]:
    """The languages that the help is written in."""
    return list(vocabularies(stamps().text))


def warm_up() -> None:
    """Read the help's words, which would take the first search most of a second."""
    known = vocabularies(stamps().text)
    for language, vocabulary in known.items():
        names.topics_in(vocabulary.respell("anything"), language)


def _meaning(question: Question) -> Meaning | None:
    if not (embedder := embedders.configured()):
        return None
    release_connection()
    try:
        vector, tokens = question.embedded(embedder)
    except EmbedderUnavailable:
        vectors.ask_unless_asked()  # The job tries it too, and keeps the cause for staff.
        return None
    return Meaning(vectors.space_of(embedder, len(vector)), vector, tokens)


def _rarities(question: Question, known: dict[str, Vocabulary]) -> dict[str, float]:
    return {
        term: vocabulary.rarity(term)
        for language, vocabulary in known.items()
        for term in sorted(question.terms[language])
        if vocabulary.has(term)
    }


def _compare(candidates: Collection[Candidate], meaning: Meaning, stamp: Hashable) -> float:
    """Sets how close each candidate is to the question, and gives how much that is on topic.

    While any lacks its vectors, none is compared, since it would lose to all the others.
    """
    if not (scale := yardstick(meaning.space, stamp)):
        vectors.move_to(meaning.space)
        return 0
    rows = Embedding.objects.filter(space=meaning.space, passage__in=[each.passage for each in candidates])
    found = [(row.passage_id, row.kind, scale.closeness(row.vector, meaning.vector)) for row in rows]
    texts = []
    if meaning.tokens:
        texts = [
            (row.passage_id, Tokens.from_bytes(row.tokens, len(row.vector))) for row in rows if row.tokens
        ]
        likenesses = meaning.tokens.likeness_to([tokens for _id, tokens in texts])
        found += [(key, "tokens", each) for (key, _tokens), each in zip(texts, likenesses, strict=True)]
    closest: dict[int | None, dict[str, float]] = defaultdict(dict)
    for passage_id, signal, value in sorted(found, key=lambda each: each[2]):  # The best of each comes last.
        closest[passage_id][signal] = value
    if len(closest) == len(candidates):
        for candidate in candidates:
            candidate.signals |= closest[candidate.passage.pk]
            candidate.tokens = [tokens for key, tokens in texts if key == candidate.passage.pk]
    return scale.on_topic(meaning.vector)
