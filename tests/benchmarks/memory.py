"""The figures of docs/contributors/measurements.md: python -m tests.benchmarks.memory"""

from collections import Counter
from pathlib import Path

from assistant.knowledge.memory.quotations import quotation_for
from assistant.language.embedding import LocalEmbedder
from assistant.language.sentences import whole_sentences
from tests.language.guided.shop import Chat
from tests.support.note_pairs import label_of, read_pairs


def report(title, name, outcome):
    print(title)
    rows = read_pairs(Path(__file__).with_name(name))
    for (label, found), count in sorted(Counter((label, outcome(*texts)) for label, *texts in rows).items()):
        print(f"  {label}, {found}: {count}")


def saved_with(embedder):
    return lambda said, note: (
        "saved" if quotation_for(note, [whole_sentences(said)], embedder=embedder) else "refused"
    )


def guided_answer(message):
    chat = Chat()
    asks = {"Keep this note", "Gardez cette note"} & set(chat.say(message).choices)
    return "saved" if chat.notes else "asked" if asks else "not saved"


def main():
    embedder = LocalEmbedder()
    embedder.wait()
    report("Pairs of notes", "fresh_pairs.txt", label_of)
    report("A model's notes, by words alone", "fresh_sources.txt", saved_with(None))
    report("A model's notes, with the sentence model", "fresh_sources.txt", saved_with(embedder))
    report("The guided model", "fresh_wordings.txt", guided_answer)


if __name__ == "__main__":
    main()
