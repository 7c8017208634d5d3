"""The process that decodes one file, from standard input to JSON on standard output.

A file from the public may be made to exhaust or crash a decoder. Here it takes nothing else with it.
"""

import json
import sys
from contextlib import suppress

from assistant.conversations.attachments import limits


def main(module: str, seconds: int) -> None:
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limits.
        import resource  # noqa: PLC0415

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (2 * seconds,) * 2)  # In case the web process dies first.
        resource.setrlimit(resource.RLIMIT_AS, (limits.DECODER_MEGABYTES * 1_000_000,) * 2)
    if module == "photos":  # Each loads a large library, so only the one that is needed is imported.
        from assistant.conversations.attachments.photos import decode  # noqa: PLC0415
    else:
        from assistant.conversations.attachments.pdfs import decode  # noqa: PLC0415
    try:
        result = decode(sys.stdin.buffer.read())
    except MemoryError:
        result = {"fault": "exhausted"}
    except Exception:  # Decoders raise whatever a damaged file leads them to.
        result = {"fault": "damaged"}
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
