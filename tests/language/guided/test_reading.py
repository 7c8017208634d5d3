"""Order numbers, and the data files that the rest relies on."""

import re

import pytest

from assistant.language.guided.guesses import CORROBORATION
from assistant.language.guided.matters import SUBJECTS
from assistant.language.guided.order_numbers import find_order_number
from assistant.language.guided.planner import MISSES
from assistant.language.guided.resources import LANGUAGES, load
from assistant.language.guided.topics import OPENINGS
from assistant.language.guided.wording import phrases, recognise
from tests.support.environment import ROOT


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("#1042", "#1042"),
        ("la n°1042.", "1042"),
        ("pour cmd-1042, merci", "cmd-1042"),
        ("commande CMD-0042", "CMD-0042"),
        ("about FR1001", "FR1001"),
        ("order 56AQ is late", "56AQ"),
        ("I paid 240 for 2 lamps in 1042", "1042"),
        ("c'est la 1043, pas la 1042", "1043"),
        ("commande 1042, non pardon 1043", "1043"),
        ("le vase à 120 € reçu le 12/12/2026", None),
        ("un vase de 129,90 euros, le 3 décembre 2026", None),
        ("j'ai commandé 2 verres il y a 100 jours", None),
        ("j'ai commandé 3 trucs", None),
        ("it cost $120 on 2026-12-01", None),
        ("appelez le 0612345678", None),
    ],
)
def test_order_number_is_found_as_typed(text, number):
    assert find_order_number(text) == number


def test_every_cue_that_the_code_names_exists():
    """A missing one would fail only on the message that first needs it."""
    source = "".join(path.read_text() for path in (ROOT / "assistant/language/guided").rglob("*.py"))
    named = set(re.findall(r'\b(?:has|is_only|cue)\("(\w+)"', source))
    for listed in re.findall(r"map\([\w.()]+\.(?:has|is_only), \(([^)]+)\)", source):
        named |= set(re.findall(r'"(\w+)"', listed))
    assert named, "The code has moved."
    named |= {*SUBJECTS, *(cue for cues in CORROBORATION.values() for cue in cues)}
    assert named - load("cues").keys() == set()


def test_both_languages_have_the_same_phrases_and_blanks():
    french, english = (
        {key: set(re.findall(r"\{\w+\}", text)) for key, text in phrases(language).items()}
        for language in LANGUAGES
    )
    assert french == english


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_phrase_is_mistaken_for_one_that_steers_the_dialogue(language):
    steering = {*OPENINGS, *MISSES, "offer_person", "noted", "notes", "reminder"}
    for key, text in phrases(language).items():
        assert recognise(text) & steering == {key} & steering
