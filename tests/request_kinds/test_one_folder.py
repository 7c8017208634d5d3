"""A kind is one folder: the documented one works as it stands, and nothing outside its own knows a return."""

import re
import sys

from assistant import request_kinds
from assistant.models import Request
from assistant.tools import REGISTRY
from tests.support.environment import ROOT
from tests.support.shop import add_order
from tests.support.staff_requests import priced

TESTS_FOR_A_RETURN = re.compile(
    r"\bis_return\b|RETURN_TOOL|return_voucher|returns\.(?:reasons|kind) import|returns import .*\bkind\b"
)
# What the models are told, or say, or are scored on, and what was stored.
MAY_NAME_THE_TOOL = ("request_kinds/returns/", "language/guided/", "evaluation/", "prompts.py", "migrations/")


def test_the_documented_kind_works_once_its_folder_is_there(
    registries, chat, ask, admin, tmp_path, monkeypatch
):
    page = (ROOT / "docs/contributors/contributing.md").read_text(encoding="utf-8")
    example = re.search("## Add a request kind.*?```python\n(.*?)```", page, re.DOTALL)[1]
    (tmp_path / "documented").mkdir()
    (tmp_path / "documented" / "__init__.py").write_text(example, encoding="utf-8")
    monkeypatch.setattr(request_kinds, "__path__", [str(tmp_path)])
    REGISTRY.pop("hold_order", None)  # A reader may be trying the example.
    request_kinds.load_kinds()
    del sys.modules["assistant.request_kinds.documented"]
    add_order("1", 40_00, status="pending", delivered_on=None)
    add_order("2", 40_00)

    assert ask("hold_order", "2", days=3)["error"] == "not_pending"
    first = ask("hold_order", "1", days=3)
    card = chat.send("POST", f"/requests/{first['id']}/correct", {"fields": {"days": "5"}}).json()
    assert card["details"] == [{"label": "Days to wait", "value": "5"}]
    assert chat.say("yes")["requests"][-1]["state"] == "awaiting_approval"
    approval = f"/admin/assistant/request/{card['id']}/change/"
    assert "Hold the order in the shop" in admin.get(approval).text
    admin.post(approval, {"decision": "approve"})
    assert chat.texts("notice")[-1] == "Your request has been carried out."

    other = add_order("3", 40_00, status="pending", delivered_on=None)
    priced(admin, other, "hold_order", days=4).send(step="now")
    assert Request.objects.get(order=other).arguments["days"] == 4


def test_nothing_outside_its_folder_tests_for_a_return():
    paths = [path for folder in ("assistant", "orders", "templates") for path in (ROOT / folder).rglob("*")]
    sources = [path for path in paths if path.suffix in (".py", ".html", ".js")]
    found = [path for path in sources if TESTS_FOR_A_RETURN.search(path.read_text(encoding="utf-8"))]

    assert found
    assert [path for path in found if not any(each in path.as_posix() for each in MAY_NAME_THE_TOOL)] == []
