"""The figures of docs/memory.md that need no database: python -m tests.benchmarks.memory"""

from collections import Counter
from pathlib import Path

from assistant.memory.provenance import source_of
from tests.support.note_pairs import label_of, read_pairs


def main():
    pairs = read_pairs(Path(__file__).with_name("fresh_pairs.txt"))
    for (label, found), count in sorted(Counter((label, label_of(*pair)) for label, *pair in pairs).items()):
        print(f"{label} read as {found}: {count}")

    sources = read_pairs(Path(__file__).with_name("fresh_sources.txt"))
    # The tool result does not hold the note, as when a model rewords an instruction: the harder case.
    for situation, outside in (("before any tool result", []), ("after one", ["{}"])):
        saved = Counter(label for label, said, note in sources if source_of(note, [said], outside) == 0)
        for label, count in Counter(label for label, *_ in sources).items():
            print(f"{label}, {situation}: {saved[label]} of {count} saved")


if __name__ == "__main__":
    main()
