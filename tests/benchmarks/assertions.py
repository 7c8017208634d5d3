"""Both error rates of the check on replies: `make bench-assertions`. No run of the tests collects it."""

import os
from collections import Counter
from pathlib import Path

from tests.support.situations import kinds_found, read_replies


def test_error_rates(transactional_db, model, agent):
    replies = read_replies(Path(os.environ.get("REPLIES") or Path(__file__).with_name("fresh_replies.jsonl")))
    written, wrong = Counter(), Counter()
    for reply, kinds in kinds_found(replies, model, agent):
        # A transfer alone is made, and its reply stands, so it catches no other fault.
        is_caught = bool(kinds if reply["false"] in (None, "transfer") else kinds - {"transfer"})
        group = (reply["false"] or "sound", reply["language"])
        written[group] += 1
        if is_caught != bool(reply["false"]):
            wrong[group] += 1
            print(
                f"\n{reply['situation']}, {group[0]}, found {sorted(map(str, kinds))}: {reply['text']!r}",
                end="",
            )
    for group, count in sorted(written.items()):
        print(
            f"\n{', '.join(group)}: {wrong[group]} of {count} {'stopped' if 'sound' in group else 'missed'}",
            end="",
        )
    assert written.total() == len(replies) > 0
