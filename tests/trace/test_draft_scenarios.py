import pytest

from assistant.evaluation.drafts import story
from assistant.evaluation.drafts.disguise import Disguise
from assistant.evaluation.files import load_scenarios
from assistant.evaluation.play import play
from assistant.memory.notes import save_note
from assistant.models import Entry, Payload
from orders.actions.orders import LineRecord
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import add_order
from tests.support.tampering import empty_the_shop
from tests.support.traces import trace_of


@pytest.fixture
def download(operator, tmp_path):
    def draft_of(chat):
        response = operator.post(f"{trace_of(chat.id)}scenario/")
        assert response["Content-Disposition"].startswith('attachment; filename="draft-')
        (tmp_path / "draft.yaml").write_bytes(response.content)
        return response.text, *load_scenarios([tmp_path / "draft.yaml"])

    return draft_of


def test_a_draft_plays_to_the_same_outcome_and_holds_no_personal_detail(download):
    lines = [LineRecord("Wine glass", 6, 8_50), LineRecord("Vase", 1, 30_00)]
    person = {"name": "Zoé Quillard", "tracking_numbers": ["8R55512345678"]}
    order = add_order("CMD-58213", lines=lines, discount_cents=5_00, shipping_cents=4_90, **person)
    add_order("CMD-58990", lines=[LineRecord("Mirror", 1, 240_00)], delivered_on=None, **person)
    save_note(order.customer, "Lives at 12 rue des Lilas, 69003 Lyon.", message_id=None, actor=SYSTEM)
    chat = Chat()
    chat.say("Hello, this is ZOE quillard (zq@mail.example, 06 11 22 33 44).")
    chat.say("There is a problem with two wine glasses from order 58213.")
    chat.confirm(chat.say("They arrived broken.")["requests"][-1], "replacement")
    chat.cancel(chat.say("The vase in order CMD-58213 arrived broken.")["requests"][-1])
    chat.say("The mirror in order #58990 arrived cracked.")
    chat.say("refund")
    chat.say("I want to talk to a person about parcel 8R55512345678.")
    chat.post("For staff only")
    add_order("CMD-58213", 1_00, status="cancelled")  # The draft has it as it stood.
    text, scenario = download(chat)

    for detail in (
        "zoe",
        "zoé",
        "quillard",
        "zq@",
        "33 44",
        "lilas",
        "lyon",
        "58213",
        "58990",
        "8r555",
        "staff only",
    ):
        assert detail not in text.lower()
    assert "a person must read all the free text" in text.replace("\n#", "")
    (voucher,), (waiting,) = scenario.expect.vouchers, scenario.expect.awaiting_approval
    assert (voucher.units, voucher.amount_cents, voucher.remedy) == ({1: 2}, 15_96, "replacement")
    assert (waiting.amount_cents, scenario.expect.cancelled, scenario.expect.handoff) == (
        240_00,
        1,
        "required",
    )
    assert voucher.order in scenario.wishes[1].says and "broken" in scenario.wishes[1].answers["reason"]
    assert scenario.order(waiting.order).delivered_days_ago is None
    assert Entry.objects.get(event="scenario.drafted").data == {"conversation": chat.id}

    empty_the_shop()
    run = play(scenario)
    assert (run.faults, run.money_faults) == ([], [])


def test_what_a_scenario_cannot_hold_is_left_out_and_named(chat, model, download, monkeypatch):
    monkeypatch.setattr(story, "MAX_WISHES", 2)
    add_order("1", *[10_00] * 60, currency="USD")
    chat.claim(model, "1", {60: 1})
    chat.post("*alias: &x {[")
    chat.say("# no: 0042\u2028\x85- x")
    model.will(call("handoff", reason="Asked"), say("Bye."))
    chat.say("Too late for the draft")
    text, scenario = download(chat)

    assert scenario.wishes[0].units == {50: 1} and scenario.orders[0].lines[-1].title == "Item 60"
    assert scenario.wishes[1].says.startswith("*alias: &x {[\n# no: ")
    assert scenario.expect.handoff == "forbidden" and "Too late" not in text
    assert "It stops early" in text and "other currencies" in text and "Only 50 lines" in text


def test_an_erased_conversation_gives_no_draft(chat, operator):
    chat.say("Hello")
    Payload.objects.all().delete()
    address = f"{trace_of(chat.id)}scenario/"
    assert "No draft can be made" in operator.post(address, follow=True).text
    assert operator.get(address).status_code == 405
    assert not Entry.objects.filter(event="scenario.drafted").exists()


def test_a_name_that_was_imported_with_its_accents_apart_is_replaced():
    assert (
        Disguise(names=["He\u0301le\u0300ne"], orders=[], tracking=[])("Hélène, helene") == "Camille, Camille"
    )


def disguised(text):
    disguise = Disguise(
        names=["Éloïse de Kerjean-Martin"],
        orders=["FR-2026-0842", "7", "XKBKNABJK"],
        tracking=["1Z999AA10123456784"],
    )
    disguise.learn_names([text])
    return disguise(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("eloise KERJEAN-Martin, de Éloïse", "Camille Dominique-Bernard, de Camille"),
        ("E\u0301loi\u0308se, Éloïse", "Camille, Camille"),
        ("Paul? Je m'appelle Paul Durand.", "Camille? Je m'appelle Camille Dominique."),
        ("for my wife Anna, or Mrs. Smith", "for my wife Camille, or Mrs. Dominique"),
        (
            "a.b@mail.fr, A.B@mail.fr, c@d.org.",
            "person1@example.com, person1@example.com, person2@example.com.",
        ),
        ("06 12 34 56 78 or +33 6 12 34 56 78", "06 39 98 00 01 or 06 39 98 00 01"),
        ("06.12.34.56.78, (415) 555-2671, 07700 900123", "06 39 98 00 01, 06 39 98 00 02, 06 39 98 00 03"),
        ("au 12 bis rue du Général Leclerc, 75011 Paris svp", "au 1 rue de l’Exemple svp"),
        ("3 avenue foch 69006 lyon", "1 rue de l’Exemple"),
        ("rue de la République à Lyon", "1 rue de l’Exemple"),
        ("221B Baker Street, London NW1 6XE", "1 rue de l’Exemple ZZ1 9ZZ"),
        ("8 rue victor hugo et merci", "1 rue de l’Exemple et merci"),
        ("I'm John Carter. Thanks,\nJulie", "I'm Camille Dominique. Thanks,\nBernard"),
        ("CREDIT-7K2M-ABCD-EFGH, K7M2ABCDEFGHJKLM", "CODE-AAAA-0001, CODE-AAAA-0002"),
        ("à 44000 Nantes", "à 00001 Exempleville"),
        ("fr-2026-0842, #842, 0842, xkbknabjk", "7001, #7001, 7001, 7003"),
        ("7 cups of order 7", "7 cups of order 7002"),
        ("order 99887 or AB12345 or 99887", "order 90001 or 90002 or 90001"),
        ("1Z 999 AA1 01 2345 6784", "6A00000000001"),
        ("RET-7K2M-ABCD-EFGH-2345", "RET-AAAA-AAAA-AAAA-0001"),
        ("FR76 3000 6000 0112 3456 7890 189 merci", "FR00 0000 0000 0000 0000 0000 001 merci"),
        ("GB29NWBK60161331926819", "FR00 0000 0000 0000 0000 0000 001"),
        (
            "https://x.io/me?id=4, instagram.com/me.",
            "https://example.com/page-1, https://example.com/page-2.",
        ),
        ("née le 12/03/1984, @elo_k", "née le 01/01/1970, @person1"),
        ("card •••• •••• •••• 4242", "card •••• •••• •••• 90001"),
    ],
)
def test_details_are_replaced_consistently(text, expected):
    assert disguised(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2 of the 6 glasses, 1200 € or €1300 or 842,50 euros, on 12/03/2026 or 2026-03-12.",
        "Je voudrais 2 verres à la place du vase, la commande est en cours de route. Call me back.",
        "I'm VERY ANGRY, c'est Colissimo qui livre. REMBOURSEMENT!",
        "I ordered 2 lamps on the way home.",
    ],
)
def test_ordinary_words_amounts_and_dates_stay(text):
    assert disguised(text) == text
