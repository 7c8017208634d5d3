import pytest

from assistant.language.words import fold
from orders.characters import encodable, letters_and_digits, storable, storable_document, without_accents


@pytest.mark.parametrize(
    ("change", "text", "result"),
    [
        (without_accents, "Zoé, Zoe\u0301, cœur ﬁn ２", "Zoe, Zoe, cœur fin 2"),
        (letters_and_digits, "№ d'ŒUVRE (Größe) : É", "nodœuvregrossee"),
        (fold, "Cœur Größe É™", "coeur grosse eTM"),
        (storable, "a\0\x1b\r\n\tb\ud800\x85", "a\n\tb\x85"),
        (storable_document, "\ufeffa\0\r\nb\rc\x85", "a\nb\nc"),
        (encodable, "é\ud800", "é?"),
    ],
)
def test_text_comes_out_as_in_stored_digests_and_indexes(change, text, result):
    assert change(text) == result
