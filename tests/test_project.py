"""What is generated from the source is up to date."""

import gettext
import shutil

from babel.messages.pofile import read_po
from django.core.management import call_command

from tests.support.environment import ROOT, missing

FRENCH = "assistant/locale/fr/LC_MESSAGES"


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_every_string_has_its_french(tmp_path, monkeypatch, settings):
    if not shutil.which("xgettext"):
        missing("GNU gettext")
    for folder in ("assistant", "orders", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "assistant" / "locale"]
    call_command("makemessages", locale=["fr"], verbosity=0)
    with (tmp_path / FRENCH / "django.po").open("rb") as source:
        messages = [message for message in read_po(source) if message.id]
    with (ROOT / FRENCH / "django.mo").open("rb") as compiled_file:
        compiled = gettext.GNUTranslations(compiled_file)

    assert len(messages) > 200
    assert [
        message.id for message in messages if message.fuzzy or not (message.string and all(message.string))
    ] == []
    for message in (message for message in messages if not message.pluralizable):
        shipped = (
            compiled.pgettext(message.context, message.id)
            if message.context
            else compiled.gettext(message.id)
        )
        assert shipped == message.string, "Run: make messages"
