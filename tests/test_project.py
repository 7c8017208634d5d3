"""What is generated from the source is up to date, and all of it is translated."""

import gettext
import re
import shutil

import pytest
from babel.messages.pofile import read_po
from django.core.management import call_command

from tests.support.environment import ROOT, program
from tests.support.unmarked import unmarked_texts

FRENCH = "assistant/locale/fr/LC_MESSAGES"


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_every_string_has_its_french(tmp_path, monkeypatch, settings):
    for name in ("xgettext", "msguniq", "msgmerge"):
        program(name, "0.19")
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


def test_no_string_is_marked_inside_an_f_string_where_xgettext_would_miss_it():
    marked = re.compile(r"""\bf".*\{[^}]*\b(?:_|\w*gettext\w*)\('""")
    sources = [path for folder in ("assistant", "orders") for path in (ROOT / folder).rglob("*.py")]

    assert marked.search("""label = f"{name or _('Heading')}" """)
    assert [path.name for path in sources if marked.search(path.read_text(encoding="utf-8"))] == []


def test_no_template_has_words_that_are_not_marked_for_translation():
    paths = [*(ROOT / "templates").rglob("*"), *(ROOT / "assistant" / "request_kinds").rglob("*")]
    templates = [path for path in paths if path.suffix in (".html", ".txt")]
    found = [
        f"{path.relative_to(ROOT)}: {text}"
        for path in templates
        for text in unmarked_texts(path.read_text(encoding="utf-8"))
    ]

    assert len(templates) > 50
    assert not found, "Mark these, or put a name in translate=no:\n" + "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        "<p>{% translate 'Yes' %} Send</p>",
        "{% blocktranslate %}Yes{% endblocktranslate %}{% if ready %}Send{% endif %}",
        "{% block title %}Send{% endblock %}",
        "<pre>code</pre><!-- a note -->{# another #}Send",
        '<p>{{ label|default:"Send" }}</p>',
        '<input type="submit" value="Send">',
        *(
            f'<a class="act"{{% if on %}} {name}="Send"{{% endif %}}>'
            for name in ("aria-label", "title", "placeholder", "alt")
        ),
    ],
)
def test_an_unmarked_word_is_found_wherever_it_shows(source):
    assert unmarked_texts(source) == ["Send"]
