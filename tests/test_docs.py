"""The docs lead somewhere, and leave out no page, setting or command."""

import re

from django.core.management import get_commands

from tests.support.docs import DOCS, tokens
from tests.support.environment import ROOT

README = ROOT / "README.md"
PAGES = sorted(DOCS.rglob("*.md"))
SETTING = r"COMPTOIR_[A-Z_]*[A-Z]"


def read(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link and image."""
    parts = [part for token in tokens(page) for part in token.children or []]
    addresses = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    addresses += re.findall(r'<img src="([^"]+)"', read(page))
    for address in addresses:
        if address and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def sources(*folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".html"):
                yield read(path)


def test_every_link_anchor_and_image_resolves():
    known = {page: anchors(page) for page in [README, *PAGES]}
    found = [(page, *link) for page in known for link in links(page)]

    assert len(found) > 200
    assert [
        f"{page.name}: {target.name}#{anchor}"
        for page, target, anchor in found
        if not target.exists() or (anchor and anchor not in known[target])
    ] == []


def test_each_page_opens_with_its_one_title():
    def titles(page):
        return [
            at for at, token in enumerate(tokens(page)) if (token.type, token.tag) == ("heading_open", "h1")
        ]

    assert [page.name for page in [README, *PAGES] if titles(page) != [0]] == []


def test_the_readme_lists_every_page_and_every_image_is_shown():
    listed = {target for target, _ in links(README)}
    shown = {target for page in [README, *PAGES] for target, _ in links(page)}

    assert set(PAGES) - listed == set()
    assert set(DOCS.glob("images/*.png")) - shown == set()


def test_the_pages_that_the_source_names_exist():
    texts = sources("assistant", "orders", "templates")
    named = {name for text in texts for name in re.findall(r"\bdocs/([\w/-]+\.md)", text)}

    assert named and named <= {page.relative_to(DOCS).as_posix() for page in PAGES}


def test_the_settings_page_has_every_variable_and_no_other():
    used = {name for text in sources("assistant/config") for name in re.findall(f'"({SETTING})"', text)}
    used -= {"COMPTOIR_DEMO"}  # How the command passes on --demo.
    used |= {"COMPTOIR_EMBEDDER_URL", "COMPTOIR_EMBEDDER_KEY"}  # Their names are built.

    assert set(re.findall(SETTING, read(DOCS / "hosting/settings.md"))) == used


def test_the_commands_page_has_every_command():
    ours = {name for name, app in get_commands().items() if app in ("assistant", "orders")}
    listed = set(re.findall(r"^\| `([a-z]\w+)", read(DOCS / "hosting/settings.md"), re.MULTILINE))

    assert "import_orders" in ours
    assert ours <= listed <= set(get_commands())
