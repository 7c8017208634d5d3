import io
import tracemalloc

import pytest

from assistant.evaluation.case_files import read_rows
from assistant.knowledge.help.documents import read
from orders.encodings import decode, encoding_of
from orders.models import Customer, Line

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman"]
HEADER = "order_number,email,name,ordered_at,currency,title,quantity,unit_price\n"
ROW = "1,zoe@example.com,{},2025-03-14,EUR,{},1,10.00\n"
PLAIN_ROW = ROW.format("Tom", "Bol")

in_each_encoding = pytest.mark.parametrize("encoding", ENCODINGS)


@in_each_encoding
def test_order_file_with_one_accent(db, run, encoding):
    run((HEADER + ROW.format("Zoé", "Bol")).encode(encoding))
    assert Customer.objects.get().name == "Zoé"


@in_each_encoding
def test_order_file_in_french(db, run, encoding):
    title = "Écharpe « Cœur d’été » à 20 €"
    run((HEADER + ROW.format("Zoé François", title)).encode(encoding))
    assert (Customer.objects.get().name, Line.objects.get().title) == ("Zoé François", title)


@in_each_encoding
def test_help_file_and_test_cases(tmp_path, encoding):
    (draft,) = read("a.md", "# Contact\n\nWrite to Zoé for help.".encode(encoding))
    assert (draft.title, draft.body.strip()) == ("Contact", "Write to Zoé for help.")
    (path := tmp_path / "rows.jsonl").write_bytes('{"text": "Zoé"}\n'.encode(encoding))
    assert read_rows(path, {}) == [{"text": "Zoé"}]


@in_each_encoding
def test_accent_is_read_wherever_it_falls(encoding):
    for place in range(300):
        text = f"{(HEADER + PLAIN_ROW * 6)[:place]},Zoé,{PLAIN_ROW * 6}"
        assert decode(text.encode(encoding)) == text, place


@in_each_encoding
def test_late_accent_is_found_without_loading_the_file(encoding):
    data = (HEADER + PLAIN_ROW * 100_000 + ROW.format("Zoé", "Bol")).encode(encoding)
    file = io.BytesIO(data)
    tracemalloc.start()
    found = encoding_of(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "Zoé" in data.decode(found)
    assert peak < len(data) / 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", ["", "王小明", "Иван ", "😀 ", "Łukasz Żółć "])
def test_long_text_in_any_script(encoding, words):
    for text in (words * 3000, "a" + words * 3000):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("declared", "saved"),
    [("iso-8859-15", "iso-8859-15"), ("iso-8859-1", "cp1252"), ("iso-8859-15", "utf-8")],
)
def test_page_that_declares_an_encoding(declared, saved):
    (draft,) = read("a.html", f'<meta charset="{declared}"><p>Expédié pour 5 €'.encode(saved))
    assert draft.body == "Expédié pour 5 €"
