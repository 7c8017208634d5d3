import os
from unittest.mock import patch

import pytest

from assistant.config.environment import WrongSetting, load_env_file


@pytest.fixture
def file(tmp_path):
    with patch.dict(os.environ, COMPTOIR_ENV_FILE=str(tmp_path / ".env")):
        yield tmp_path / ".env"


def test_stray_spaces_are_forgiven_and_the_environment_wins(file, caplog):
    os.environ["THIRD"] = "set"
    file.write_text(' FIRST=fr\r\n  # A note\n\nexport SECOND = "a=b#c"\nTHIRD=3', encoding="utf-8-sig")
    load_env_file()
    assert [os.environ[name] for name in ("FIRST", "SECOND", "THIRD")] == ["fr", "a=b#c", "set"]
    assert caplog.messages == []


def test_a_faulty_line_is_told_by_its_number_since_it_may_hold_a_key(file, caplog):
    file.write_text("FIRST=1\nCOMPTOIR_MODEL_KEY: hunter2\n")
    load_env_file()
    assert caplog.messages == [f"{file}: line 2 is not NAME=value, so it is ignored."]


def test_a_file_in_another_encoding_stops_the_start(file):
    file.write_text("FIRST=1", encoding="utf-16")
    with pytest.raises(WrongSetting, match="as UTF-8"):
        load_env_file()


def test_a_named_file_that_is_missing_is_told(file, caplog):
    load_env_file()
    assert caplog.messages == [f"COMPTOIR_ENV_FILE: {file} is no file that can be read."]


def test_a_working_folder_that_cannot_be_entered_has_no_file(monkeypatch, caplog):
    monkeypatch.delenv("COMPTOIR_ENV_FILE")
    with patch("os.stat", side_effect=PermissionError(13, "Permission denied")):
        load_env_file()
    assert caplog.messages == []
