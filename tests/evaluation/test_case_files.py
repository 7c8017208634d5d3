import pytest

from assistant.evaluation import case_files
from assistant.evaluation.scenario_files import FaultyFile

SCHEMA = {"required": ["text"], "properties": {"text": {"type": "string"}}}


def read(tmp_path, data):
    (path := tmp_path / "rows.jsonl").write_bytes(data)
    return case_files.read_rows(path, SCHEMA)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_and_line_ends_of_any_editor_are_accepted(tmp_path, encoding):
    data = '{"text": "é\u2028"}\r\n\r\n  \n{"text": "b"}'.encode(encoding)
    assert read(tmp_path, data) == [{"text": "é\u2028"}, {"text": "b"}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": ', "JSON object"),
        (b"[1]", "JSON object"),
        (b"[" * 100_000, "JSON object"),
        (b"{}", "'text' is a required"),
        (b'{"text": 1}', "text: this must be text"),
    ],
    ids=lambda value: value[:12],
)
def test_fault_names_its_line(tmp_path, settings, line, cause):
    settings.LANGUAGE_CODE = "en"
    with pytest.raises(FaultyFile, match=f"rows.jsonl: line 3: .*{cause}"):
        read(tmp_path, b'{"text": "a"}\n\n' + line)


@pytest.mark.parametrize("data", [b"\n\n", b'{"text": "a"}\n' * 200], ids=["empty", "large"])
def test_empty_or_oversized_file_is_refused(tmp_path, monkeypatch, data):
    monkeypatch.setattr(case_files, "MAX_FILE_BYTES", 2048)
    with pytest.raises(FaultyFile):
        read(tmp_path, data)
