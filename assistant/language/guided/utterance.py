"""What the customer said, read lazily: each reading is paid for only if a flow asks for it."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from assistant.language.guided import lexicon
from assistant.language.guided.clauses import Clause, Stance, main_reason, read_clauses
from assistant.language.guided.order_numbers import find_order_number
from assistant.language.guided.plain_words import normalize


@dataclass(frozen=True)
class Utterance:
    text: str
    _cues: dict[str, bool] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def normalized(self) -> str:
        return normalize(self.text)

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.normalized)

    @cached_property
    def clauses(self) -> list[Clause]:
        return read_clauses(self.normalized)

    @cached_property
    def order_number(self) -> str | None:
        return find_order_number(self.text)

    @cached_property
    def reason(self) -> str | None:
        return main_reason(self.clauses)

    @property
    def claims_a_fault(self) -> bool:
        return self.reason not in (None, "changed_mind")

    @property
    def asks_for_a_person(self) -> bool:
        return self.has("about_person") and self.has("about_talking") and not self.has("no_person")

    @property
    def is_hypothetical(self) -> bool:
        stances = {clause.stance for clause in self.clauses if clause.reason}
        return Stance.SUPPOSED in stances and Stance.CLAIMED not in stances

    @property
    def is_a_question(self) -> bool:
        return "?" in self.text or self.has("opens_a_question")

    @property
    def may_be_a_question(self) -> bool:
        """Enough to try the help, which does no harm."""
        return self.is_a_question or self.has("asks_in_passing")

    @property
    def follows_on(self) -> bool:
        """Whether it leaves its subject to the message before, as "and to Spain?" does."""
        return (
            len(self.words) <= 4 and self.has("follows_on") and self.is_a_question and not self.order_number
        )

    @cached_property
    def names_goods(self) -> bool:
        return any(lexicon.is_good(word) for word in self.words)

    def has(self, cue: str) -> bool:
        if cue not in self._cues:
            self._cues[cue] = lexicon.has(cue, self.normalized)
        return self._cues[cue]

    def is_only(self, cue: str) -> bool:
        return len(self.words) <= 12 and lexicon.is_only(cue, self.normalized)


@lru_cache(maxsize=512)
def heard(text: str) -> Utterance:
    """Every step of a turn reads the same messages again, and finds their readings done."""
    return Utterance(text)
