"""Fuzzes one parser with atheris, which ends the process itself. Each distinct fault is saved once."""

import gc
import random
import sys
import time
import traceback
from pathlib import Path
from types import FunctionType

import atheris
import django

from tests.fuzz.mutation import LONGEST_BYTES, mutated

SLOW_SECONDS, HANG_SECONDS, MOST_MEGABYTES = 3, 60, 1500
WATCHED = (
    "assistant/language/llm",
    "assistant/knowledge/help",
    "assistant/knowledge/skills",
    "tools/arithmetic",
    "orders/imports",
)


def main(name, seconds, faults, database, port):
    django.setup()
    from django.db import connection  # noqa: PLC0415 - these need Django set up

    from tests.fuzz.targets import TARGETS  # noqa: PLC0415

    connection.settings_dict.update(NAME=database, PORT=port)
    check, make_samples = TARGETS[name]
    samples = [(kind, data.encode() if isinstance(data, str) else data) for kind, data in make_samples()]
    for sample in samples:  # Also loads what is imported late.
        check(*sample)
    _watch_the_parsers()

    def mutate(case, _most_bytes, seed):
        rng = random.Random(seed)
        kind, data = _unpacked(case)
        if not kind or len(data) > 8000 or rng.random() < 0.1:  # Or the corpus drifts to what is refused.
            kind, data = rng.choice(samples)
        data = mutated(data, rng, lambda part: atheris.Mutate(part or b" ", len(part) + 50))
        return (kind.encode() + b"\n" + data)[:LONGEST_BYTES]

    def run(case):
        started = time.process_time()
        kind, data = _unpacked(case)
        try:
            if kind:
                check(kind, data)
        except BaseException as error:  # A panic in Rust is no Exception.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            label = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            _save(Path(faults, f"{name}-{label}-{kind}"), data, traceback.format_exc())
        if (spent := time.process_time() - started) > SLOW_SECONDS:
            _save(Path(faults, f"{name}-slow-{spent:.0f}s-{kind}"), data, f"It took {spent:.0f} s.")

    flags = {
        **{"max_total_time": seconds, "timeout": HANG_SECONDS, "rss_limit_mb": MOST_MEGABYTES},
        **{"max_len": LONGEST_BYTES, "len_control": 0, "cross_over": 0, "mutate_depth": 3},
        **{"artifact_prefix": f"{faults}/{name}-", "verbosity": 0, "print_final_stats": 1},
    }
    atheris.Setup([name, *(f"-{key}={value}" for key, value in flags.items())], run, custom_mutator=mutate)
    atheris.Fuzz()


def _unpacked(case):
    kind, _newline, data = case.partition(b"\n")
    return kind.decode(), data


def _watch_the_parsers():
    for each in gc.get_objects():
        if type(each) is FunctionType and any(part in each.__code__.co_filename for part in WATCHED):
            atheris.instrument_func(each)


def _save(path, data, explanation):
    if not path.exists():
        path.write_bytes(data)
        path.with_name(f"{path.name}.log").write_text(explanation, errors="backslashreplace")


if __name__ == "__main__":
    main(*sys.argv[1:])
