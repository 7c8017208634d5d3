import pytest

from assistant.knowledge.help.vocabulary import specificity
from assistant.language.guided.language import detect
from assistant.language.words import STOP_WORDS, terms
from orders.languages import LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_small_words_a_stemmer_and_a_dictionary(language):
    assert detect(" ".join(sorted(STOP_WORDS[language]))) == language
    assert terms("comptoir", language)
    assert specificity("zzzz", language) == 1
