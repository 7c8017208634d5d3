"""Finds the customer's sentence that a model's note stands for. That sentence is what is kept.

So a wrong match keeps something that the customer did say, and the model's own words are never stored.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.knowledge.memory.surroundings import with_surroundings
from assistant.knowledge.memory.vocabulary import CHOICES, Token, clauses, content, meanings, shared, tokens
from assistant.language.embedding import Embedder, EmbedderUnavailable
from assistant.language.words import fold

MOST_SENTENCES = 3
MOST_COMPARED = 40
MOST_EMBEDDED = 8
LEAST_SIMILARITY = 0.55
# A paraphrase may name what the customer's words only imply: "Thursdays" are a delivery day, and "M" a size.
_GENERAL = ("topic", "attribute", "report")
_EXACT = ("literal", "fit", "person", *CHOICES)
_ALWAYS = ("always", "never", "every time", "toujours", "jamais", "chaque fois")
_A_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|pou(?:vez|rriez)[ -]vous|peux[ -]tu)\b")


@dataclass(frozen=True)
class Quotation:
    message: int  # The message's index.
    text: str
    start: int
    sentences: int

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens(self.text)


def quotation_for(
    note: str,
    messages: Sequence[Sequence[str]],
    outside: Sequence[str] = (),
    known: Sequence[str] = (),
    embedder: Embedder | None = None,
) -> Quotation | None:
    """`messages` are the customer's, as sentences, oldest first.

    `outside` is what else the model has read. The note may repeat what is `known`: a name, an earlier note.
    """
    if not (run := _run_for(note, messages, outside, known, embedder)):
        return None
    kept = with_surroundings(messages[run.message], run.start, run.start + run.sentences)
    return replace(run, text=" ".join(kept))


def _run_for(
    note: str,
    messages: Sequence[Sequence[str]],
    outside: Sequence[str],
    known: Sequence[str],
    embedder: Embedder | None,
) -> Quotation | None:
    runs = [run for length in range(1, MOST_SENTENCES + 1) for run in _runs(messages, length)]
    stated = [run for run in runs if _is_stated(run.text)]
    if (words := _plain(note)).strip():
        whole = (run for run in runs if words == _plain(run.text))
        if found := next((run for run in stated if words in _plain(run.text)), None) or next(whole, None):
            return found
    written = tokens(note)
    familiar = shared(content(written), [token for text in known for token in tokens(text)])
    elsewhere = {word for text in outside for word in _plain(text).split()}
    latest = sorted(stated, key=lambda run: -run.message)[:MOST_COMPARED]
    # The most words in common, then the latest message and the fewest sentences.
    latest.sort(key=lambda run: -len(shared(content(written), run.tokens)))
    unproved: list[tuple[Quotation, list[str]]] = []
    for run in latest:
        heard = shared(written, run.tokens)
        new = [token for token in written if token in heard or token not in familiar]
        parts = [clause for _joint, clause in clauses(new) if _particular(clause)] or [new]
        if not content(new) or _adds_a_fact(new, run.tokens, elsewhere):
            continue
        # Each clause must match by itself, or a true one could carry an invented one into the note.
        doubts = [part for part in parts if not _has_the_words(part, run.tokens)]
        if not doubts:
            return run
        spelled = [" ".join(token.word for token in part) for part in doubts]
        unproved.append((run, [note] if len(parts) == 1 else spelled))
    return _closest_in_meaning(unproved[:MOST_EMBEDDED], embedder) if embedder and unproved else None


def _runs(messages: Sequence[Sequence[str]], length: int) -> Iterator[Quotation]:
    """Runs of consecutive sentences, latest message first. An empty sentence is one that was withheld."""
    for index, sentences in reversed(list(enumerate(messages))):
        for start in range(len(sentences) - length + 1):
            if all(run := sentences[start : start + length]):
                yield Quotation(index, " ".join(run), start, length)


def _is_stated(text: str) -> bool:
    """A question about lockers is no wish for one, unless it is a polite request."""
    if not text.rstrip(" !").endswith("?") or _A_REQUEST.search(fold(text)):
        return True
    found = tokens(text)
    return bool(meanings(found, "cue")) or any(
        meanings(clause, "stance") for _joint, clause in clauses(found)[:-2]
    )


def _adds_a_fact(note: list[Token], said: list[Token], elsewhere: set[str]) -> bool:
    """Whether the note adds to what was said: a number, name, choice, rule, taste or word from a tool."""
    heard = shared(note, said)
    added = [token for token in _particular(note) if token not in heard]
    kinds = {token.kind for token in said}
    if any(
        token.kind == "literal" or (token.kind in _EXACT and token.kind in kinds) or token.word in elsewhere
        for token in added
    ):
        return True
    if meanings(added, "name") and "name" not in kinds:
        return True
    if _says_always(note) and not _says_always(said) and not kinds & {"cue", "change", "negation"}:
        return True
    is_a_taste = bool(meanings(note, "stance") & {"like", "prefer", "favourite"})
    voiced = kinds & {"cue", "change", "negation", "also"} or meanings(said, "stance") != {"state"}
    return (
        is_a_taste and not voiced and not any(CHOICES.get(kind) in ("delivery", "contact") for kind in kinds)
    )


def _says_always(found: list[Token]) -> bool:
    return any(token.word in _ALWAYS for token in found)


def _particular(found: list[Token]) -> list[Token]:
    return [token for token in content(found) if token.kind not in _GENERAL]


def _has_the_words(clause: list[Token], said: list[Token]) -> bool:
    wanted = _particular(clause) or content(clause)
    return 2 * len(shared(wanted, said)) >= len(wanted)


def _closest_in_meaning(unproved: list[tuple[Quotation, list[str]]], embedder: Embedder) -> Quotation | None:
    """For the clauses whose words the vocabulary cannot translate."""
    texts = list({text for run, doubts in unproved for text in (run.text, *doubts)})
    try:
        vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    except EmbedderUnavailable:
        return None
    scores = {run: min(vectors[run.text] @ vectors[text] for text in doubts) for run, doubts in unproved}
    close = (run for run, score in scores.items() if score >= LEAST_SIMILARITY)
    return min(close, key=lambda run: (run.sentences, -scores[run]), default=None)


def _plain(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", fold(text))))
