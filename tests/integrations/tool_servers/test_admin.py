import pytest
from django.urls import reverse
from django.utils import translation

from assistant.customers.presentation.cards import RequestCard
from assistant.harness.prompts import Preamble
from assistant.models import Entry, Event, Request, Rules, ServerTool, ToolServer
from assistant.tools import find_tool
from tests.support.mcp_server import TEXT, listed
from tests.support.shop import add_staff

LIST = "/admin/assistant/toolserver/"
BANNER = "A server has changed one of its tools"


def page_of(name):
    return reverse("admin:assistant_toolserver_tool", args=[ServerTool.objects.get(name=name).pk])


def set_permission(admin, name, permission, **fields):
    seen = {"fingerprint": ServerTool.objects.get(name=name).listed.fingerprint}
    return admin.post(page_of(name), {"permission": permission, **seen, **fields}, follow=True)


def server_form(address, **fields):
    return {"name": "acme", "address": address, "timeout_seconds": 10, "is_active": "on", **fields}


def test_an_admin_adds_a_server_and_permits_a_tool(admin, remote):
    remote.token = "s3cret-token"
    remote.tools = [listed("track", "<b>Tracks.</b>", who=TEXT), listed("bad", a={"type": "text"})]

    page = admin.post(f"{LIST}add/", server_form(remote.url, token=remote.token), follow=True).text
    assert "acme__track" in page and "&lt;b&gt;Tracks." in page and "not valid JSON Schema" in page
    assert "s3cret" not in page + admin.get(f"{LIST}{ToolServer.objects.get().pk}/change/").text
    set_permission(admin, "acme__track", "confirm", bind_who="email")

    assert find_tool("acme__track").permission(Rules.current()) == "confirm"
    entry = Entry.objects.get(event=Event.TOOL_PERMITTED)
    assert (entry.actor_kind, entry.data["was"], entry.data["permission"]) == ("staff", "off", "confirm")
    assert entry.content["bindings"] == {"who": "email"}


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"address": "http://tools.example.com/mcp"}, "must start with https://"),
        ({"address": "https://me:key@tools.example.com/mcp"}, "must not hold a name"),
        ({"address": "python server.py"}, "Enter a whole address"),
        ({"address": ""}, "required"),
        ({"name": "a__b"}, "Use small letters"),
        ({"name": "local"}, "Another server has this name"),
        ({"token": "two words"}, "Use no spaces"),
        ({"timeout_seconds": 61}, "60"),
    ],
)
def test_a_wrong_server_is_refused_with_its_cause(admin, remote, settings, fields, error):
    settings.MCP_PROGRAMS = {"local": {"command": "true"}}

    assert error in str(admin.post(f"{LIST}add/", server_form(remote.url) | fields).context["form"].errors)
    assert not ToolServer.objects.exists()


def test_a_wrong_token_is_named_and_the_server_is_kept(admin, remote):
    remote.token = "right"

    page = admin.post(f"{LIST}add/", server_form(remote.url, token="wrong"), follow=True).text

    assert "Check the token. (HTTP 401)" in page


def test_neither_the_token_nor_a_permission_follows_a_new_address(admin, connect, remote, permit):
    server = connect(listed("track"), token="s3cret-token")
    permit("acme__track")
    change, elsewhere = f"{LIST}{server.pk}/change/", f"{remote.url}?elsewhere"

    admin.post(change, server_form(remote.url, timeout_seconds=5))
    assert remote.headers[-1]["authorization"] == "Bearer s3cret-token"
    assert ServerTool.objects.get().permission == "read"
    assert "Enter this again" in admin.post(change, server_form(elsewhere)).text
    admin.post(change, server_form(elsewhere, forgets_token="on"))
    assert "authorization" not in remote.headers[-1]
    assert ServerTool.objects.get().permission == "off"


def test_a_changed_tool_shows_old_beside_new_and_a_stale_form_permits_nothing(admin, connect, remote, permit):
    server = connect(listed("track", "The old words.", who=TEXT))
    seen = permit("acme__track", bindings={"who": "email"}).listed.fingerprint
    remote.tools = [listed("track", "The new words.", email=TEXT)]
    admin.post(LIST, {"server": server.pk, "action": "read"})

    page = set_permission(admin, "acme__track", "read", fingerprint=seen).text
    assert "has changed since you opened" in page and "no longer exist: who" in page
    assert "The<mark> old</mark> words." in page and "The<mark> new</mark> words." in page
    assert BANNER in admin.get("/admin/").text
    assert ServerTool.objects.get().permission == "off"

    assert BANNER not in set_permission(admin, "acme__track", "read", bind_email="email").text
    assert find_tool("acme__track").spec.description == "The new words."


def test_an_argument_is_bound_only_to_what_it_can_hold(admin, connect):
    connect(listed("track", count={"type": "integer"}))

    assert (
        "does not accept this value" in set_permission(admin, "acme__track", "read", bind_count="email").text
    )
    assert ServerTool.objects.get().permission == "off"


def test_tools_cannot_crowd_out_the_conversation(admin, connect, remote, settings):
    server = connect(listed("one", "word " * 600), listed("two", "word " * 600))
    settings.CONTEXT_TOKENS = 5000  # So small a context lists no skills: measure the prompt without them.
    settings.CONTEXT_TOKENS = int((Preamble.under(Rules.current()).tokens + 1500) / 0.6)
    change, error = f"{LIST}{server.pk}/change/", "raise COMPTOIR_CONTEXT_TOKENS"

    assert error not in set_permission(admin, "acme__one", "read").text
    assert error in set_permission(admin, "acme__two", "read").text
    assert Entry.objects.filter(event=Event.TOOL_PERMITTED).count() == 1

    admin.post(change, server_form(remote.url, is_active=""))
    set_permission(admin, "acme__two", "read")
    assert error in admin.post(change, server_form(remote.url)).text
    assert not ToolServer.objects.get().is_active


def test_a_program_is_listed_but_cannot_be_edited_or_deleted(admin, remote, settings):
    settings.MCP_PROGRAMS = {"local": {"command": "true", "env": {"KEY": "s3cret"}}}
    page = admin.get(LIST).text
    server = ToolServer.objects.get()

    assert "cannot be edited here" in page and "s3cret" not in page
    admin.post(f"{LIST}{server.pk}/change/", server_form(remote.url))
    assert admin.post(LIST, {"server": server.pk, "action": "delete"}).status_code == 400
    assert ToolServer.objects.get().address == ""
    settings.MCP_PROGRAMS = {}
    admin.post(LIST, {"server": server.pk, "action": "delete"})
    assert not ToolServer.objects.exists()


def test_a_key_in_the_address_is_not_shown_to_operators(signed_in):
    ToolServer.objects.create(name="search", address="https://mcp.example.com/k3y-one/mcp?apiKey=k3y-two")
    page = signed_in(add_staff("operator", "Operators")).get(LIST).text
    assert "mcp.example.com" in page and "k3y" not in page


def test_operators_read_and_only_admins_change(signed_in, agent, connect, remote):
    server = connect(listed("track"))
    operator, tool = signed_in(add_staff("operator", "Operators")), page_of("acme__track")

    assert [operator.get(path).status_code for path in (LIST, tool)] == [200, 200]
    assert [signed_in(agent).get(path).status_code for path in (LIST, tool)] == [403, 403]
    for path in (LIST, tool, f"{LIST}add/", f"{LIST}{server.pk}/change/"):
        assert operator.post(path, {"server": server.pk, "action": "read"}).status_code == 403


def test_a_servers_whole_life_is_in_the_audit_log(admin, connect, remote, permit):
    server = connect(listed("track"))
    permit("acme__track")
    remote.tools = [listed("track", "Changed.")]
    admin.post(LIST, {"server": server.pk, "action": "read"})
    admin.post(f"{LIST}{server.pk}/change/", server_form(remote.url, is_active=""))
    admin.post(LIST, {"server": server.pk, "action": "delete"})

    entries = Entry.objects.filter(event__contains="server").order_by("pk")
    steps = [entry.event.partition(".")[2] for entry in entries]
    assert steps == ["added", "listed", "permitted", "redefined", "changed", "deleted"]
    assert "acme__track" in admin.get("/admin/assistant/entry/").text
    assert all("acme" in admin.get(f"/admin/assistant/entry/{entry.pk}/change/").text for entry in entries)


def test_the_shop_words_a_card_in_each_language(admin, connect, use):
    place = {"type": "object", "properties": {"zipCode": TEXT}}
    connect(listed("change_address", to=place))
    set_permission(
        admin, "acme__change_address", "confirm", fr_="Changer d’adresse", fr_zipCode="Code postal"
    )
    use("acme__change_address", to={"zipCode": "75011"})

    def card_in(language):
        with translation.override(language):
            card = RequestCard(Request.objects.get())
            return card.title, card.details

    assert card_in("fr") == ("Changer d’adresse", [("To › Code postal", "75011")])
    assert card_in("en") == ("Change address", [("To › Zip code", "75011")])
