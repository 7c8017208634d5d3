import pytest


@pytest.fixture
def folder(settings, tmp_path):
    settings.SKILLS_DIR = tmp_path / "skills"
    settings.SKILLS_DIR.mkdir()
    return settings.SKILLS_DIR
