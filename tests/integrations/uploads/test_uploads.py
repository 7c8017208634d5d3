import csv
import html
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from assistant.audit.verification import verify
from assistant.integrations.uploads import storage, work
from assistant.models import Entry, Job, Upload, UploadChunk
from orders.imports import importer, limits
from orders.imports.statuses import statuses_of
from orders.models import ColumnMapping, Order
from tests.orders.exports import EVERY_FORMAT, shopify
from tests.orders.sheets import sheet
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.shop import add_staff

FIRST_PAGE, ADD = "/admin/assistant/upload/", "/admin/assistant/upload/add/"
HEADER = "order_number,email,ordered_at,title,quantity,unit_price"
TWO_ORDERS = f"{HEADER}\n1,ana@example.com,2025-03-04,Bol,1,10\n2,ben@example.com,2025-03-04,<b>Vase,1,20\n"


class Desk:
    """An administrator, who posts forms as a browser would."""

    def __init__(self, client):
        self.client = client

    def send(self, content, name="orders.csv"):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        self.address = self.client.post(ADD, {"file": file}).url
        return self

    def read(self):
        self.page = self.client.get(self.address)
        return html.unescape(self.page.text)

    def wait(self):
        run_jobs()
        return self.read()

    def press(self, step, **changes):
        shown = {field.name: field.value() or "" for field in self.page.context["form"]}
        return self.client.post(self.address, shown | changes | {"step": step})

    def settle(self, **changes):
        self.press("preview", **changes)
        return self.wait()

    def finish(self):
        self.press("import")
        return self.wait()


@pytest.fixture
def desk(signed_in):
    return Desk(signed_in(add_staff("admin")))


def test_file_is_previewed_then_imported_then_deleted(desk, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_BYTES", 100)
    assert "Reading the file" in desk.send(shopify()).read()
    preview = desk.wait()
    assert all(text in preview for text in ("Shopify", "€102.00", "#1042", "1 × Lampe", "Import 1 order<"))
    assert not Order.objects.exists()

    desk.press("import")
    desk.press("import")
    assert "Rows done: 0 of 2" in desk.read()
    assert "See the orders" in desk.wait()
    assert Order.objects.get().total_cents == 10200
    assert not UploadChunk.objects.filter(kind="orders").exists()

    upload = Upload.objects.get()
    entries = Entry.objects.exclude(event="staff.signed_in").order_by("pk")
    assert [(entry.event, entry.actor_id) for entry in entries] == [
        (event, upload.staff_id) for event in ("import.started", "order.created", "import.finished")
    ]
    assert entries.last().data.items() >= {"upload": upload.pk, "orders": 1, "lines": 2}.items()
    assert verify().entries == 4


@pytest.mark.parametrize("name", ["xlsx", "WooCommerce REST", "WebToffee"])
def test_other_formats_go_the_same_way(desk, name):
    desk.send(EVERY_FORMAT[name]).wait()
    assert "€102.00" in desk.finish()
    assert Order.objects.count() == 1


def test_progress_follows_the_batches_and_ends_in_a_reload(desk, monkeypatch):
    desk.send(TWO_ORDERS).wait()
    address, seen = reverse("admin:assistant_upload_progress", args=[Upload.objects.get().pk]), []

    def look_and_count(*args, count=importer._account_for):
        seen.append(desk.client.get(address).text)
        count(*args)

    monkeypatch.setattr(importer, "BATCH_LINES", 1)
    monkeypatch.setattr(importer, "_account_for", look_and_count)
    desk.finish()
    assert "Rows done: 0 of 2" in seen[0] and "Rows done: 1 of 2" in seen[1]
    assert desk.client.get(address).headers["HX-Refresh"] == "true"


def test_unknown_columns_are_named_from_their_samples(desk):
    content = "Date;mars\n\nRéf;Qui;Quand;Quoi;;Montant;Montant\nA1;ana@example.com;2025-03-04;Bol;2;10;20"
    page = desk.send(content).wait()
    assert "“Columns”" in page and "--map" not in page and 'value="import"' not in page
    columns = [(field.label, samples) for field, samples in desk.page.context["form"].columns()]
    assert (columns[1], columns[4]) == (("Qui", ["ana@example.com"]), ("Column 5", ["2"]))

    assert "lacks these columns: E-mail, Order date" in desk.settle(column_0="order_number")
    names = ["email", "ordered_at", "title", "quantity", "unit_price", "unit_price"]
    assert "twice: Unit price" in desk.settle(**{f"column_{n}": name for n, name in enumerate(names, 1)})
    desk.settle(column_6="")
    desk.finish()
    assert Order.objects.values_list("number", "total_cents").get() == ("A1", 2000)


@pytest.mark.parametrize(
    ("row", "label", "answer", "outcome"),
    [
        (b"03/04/2025,Bol,1,10", "Date format", {"date_order": "month-first"}, "4 March 2025"),
        (b"2025-03-04,Bol,1,1.250", "Decimal mark", {"decimal_mark": "comma"}, "€1,250.00"),
        (b"2025-03-04,Bol,1,10", "Default currency", {"currency": "chf"}, "Total in CHF"),
        (b"2025-03-04,Bol,1,$10", "Default currency", {"currency": "CAD"}, "Total in CAD"),
        pytest.param(
            b"2025-03-04,Bol,1,10\n" + "1,,,Café,1,10\n".encode() * 400 + b"1,,,Cr\x8fme,1,10",
            *("Encoding", {"encoding": "mac-roman"}, "Total in EUR"),
            id="encoding",
        ),
    ],
)
def test_doubt_names_the_control_that_settles_it(desk, row, label, answer, outcome):
    page = desk.send(f"{HEADER}\n1,ana@example.com,".encode() + row).wait()
    assert f"“{label}”" in page and not re.search(r" --\w", page)
    assert label in [field.label for field in desk.page.context["form"].questions()]
    assert outcome in desk.settle(**answer)


def test_only_what_was_previewed_is_imported(desk):
    desk.send(TWO_ORDERS).wait()
    assert "is not a currency code" in desk.press("import", currency="XX").text
    desk.press("import", source="market")
    assert "nothing was imported" in desk.wait()
    assert not Order.objects.exists()
    desk.finish()
    assert Order.objects.filter(source="market").count() == 2


def test_skipped_rows_download_as_text_in_the_senders_language(desk):
    desk.client.cookies["comptoir_language"] = "fr"
    desk.send(TWO_ORDERS + "=1+1,tom@example.com,2025-03-04,Bol,deux,10", name="<i>é.csv").wait()
    assert "<b>" not in desk.page.text and "<i>" not in desk.page.text
    desk.finish()
    download = desk.client.get(reverse("admin:assistant_upload_skipped", args=[Upload.objects.get().pk]))
    _header, row = csv.reader(io.StringIO(download.getvalue().decode("utf-8-sig")), delimiter=";")
    assert row[:2] == ["4", "'=1+1"] and "n’est pas un nombre" in row[2]


def test_refused_file_says_why_and_cannot_be_imported(desk):
    assert "binary file" in desk.send(b"%PDF-1.7").wait()
    desk.finish()
    assert (Upload.objects.get().state, Entry.objects.filter(event="import.started").count()) == ("ready", 0)


@pytest.mark.parametrize("step", ["wait", "discard", "import"])
def test_nothing_of_the_file_is_left_after_a_day(desk, step):
    desk.send(TWO_ORDERS + "3,tom@,,,,").wait()
    if step != "wait":
        desk.press(step)
    run_jobs()
    assert UploadChunk.objects.exists() == (step != "discard")
    run_jobs_later()
    upload = Upload.objects.get()
    assert (upload.findings, upload.state) == ({}, "imported" if step == "import" else "discarded")
    assert not (UploadChunk.objects.exists() or Job.objects.exists())
    assert "example.com" not in desk.read()
    assert desk.client.get(reverse("admin:assistant_upload_skipped", args=[upload.pk])).status_code == 404


def test_interrupted_import_resumes_and_adds_nothing_twice(desk, monkeypatch):
    failures = [None, RuntimeError("The worker was stopped")]

    def save_or_fail(*args, save=importer.save_orders, **options):
        if failures and (failure := failures.pop(0)):
            raise failure
        return save(*args, **options)

    monkeypatch.setattr(importer, "BATCH_LINES", 1)
    monkeypatch.setattr(importer, "save_orders", save_or_fail)
    desk.send(TWO_ORDERS).wait()
    desk.finish()
    assert Order.objects.count() == 1
    run_jobs_later()
    assert (Upload.objects.get().state, Entry.objects.filter(event="order.created").count()) == (
        "imported",
        2,
    )


def test_file_that_has_lost_a_piece_is_not_imported(desk, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_BYTES", len(TWO_ORDERS) - 2)
    desk.send(TWO_ORDERS).wait()
    UploadChunk.objects.filter(kind="orders", number=1).delete()
    assert "no longer stored" in desk.finish()
    assert not (Order.objects.exists() or UploadChunk.objects.exists())
    assert Entry.objects.latest("pk").event == "import.failed"


def test_only_administrators_see_or_send_files(desk, signed_in):
    desk.send(TWO_ORDERS).wait()
    page = f"{FIRST_PAGE}{Upload.objects.get().pk}"
    for group in ("Agents", "Operators"):
        client = signed_in(add_staff(group, group))
        for address in (FIRST_PAGE, ADD, f"{page}/change/", f"{page}/progress/", f"{page}/skipped.csv"):
            assert client.get(address).status_code == 403
        assert client.post(desk.address, {"step": "import", "source": "shop"}).status_code == 403
    assert "orders.csv" in desk.client.get(reverse("admin:assistant_upload_changelist")).text


def test_large_body_is_taken_on_one_route_from_administrators_and_up_to_its_limit(
    desk, signed_in, agent, monkeypatch
):
    def post(client, size, address=ADD):
        return client.post(address, {"file": SimpleUploadedFile("orders.csv", b"x" * size)})

    monkeypatch.setattr(limits, "FILE_MEGABYTES", 1)
    assert post(desk.client, 300_000, FIRST_PAGE).status_code == 413
    assert post(Client(), 300_000).status_code == post(signed_in(agent), 300_000).status_code == 403
    assert "larger than 1 MB" in post(desk.client, 1_000_001).text
    assert "larger than 1 MB" in post(desk.client, 2_000_000).json()["detail"]
    assert not Upload.objects.exists()
    assert post(desk.client, 1_000_000).status_code == 302


def test_preview_and_result_count_changes_and_list_the_first_doubtful_orders(desk, monkeypatch):
    monkeypatch.setattr(work, "DOUBTFUL_ORDERS_SHOWN", 1)
    desk.send(sheet("Qty;Price;order_total", "1: 1;40;40", "2: 1;40;40")).wait()
    desk.finish()
    desk.send(sheet("Qty;Price;order_total", "1: 1;40;40", "2: 1;40;30", "<b>3: 1;40;20"))
    for page in (desk.wait(), desk.finish()):
        counts = dict(re.findall(r"<dt>(\w+)</dt><dd>(\d+)", page))
        assert counts.items() >= {"New": "1", "Changed": "1", "Unchanged": "1", "Doubtful": "2"}.items()
        assert "The shop's total is 30.00 EUR" in page and "is 20.00 EUR" not in page
        assert "the first 1 of 2" in page and "€90.00" in page and "<b>" not in desk.page.text


def test_unknown_statuses_are_mapped_in_the_preview_and_remembered(desk):
    content = sheet("Qty;Price;Statut", "1: 1;40;Au relais", "2: 1;40;AU RELAIS", "3: 1;40;<b>Perdu")
    assert "under “Statuses”" in desk.send(content).wait() and "<b>" not in desk.page.text
    desk.settle(status_0="delivered")
    shown = [(field.label, field.value()) for field in desk.page.context["form"].statuses()]
    assert (shown, statuses_of("shop")) == ([("Au relais", "delivered"), ("<b>Perdu", "")], {})
    desk.finish()
    assert list(Order.objects.order_by("number").values_list("status", flat=True)) == [
        *("delivered", "delivered", "pending")
    ]
    assert statuses_of("shop") == {"Au relais": "delivered"}


def test_order_changes_owner_only_if_the_box_is_ticked(desk):
    desk.send(TWO_ORDERS).wait()
    desk.finish()
    assert "tick “Let orders change customer”" in desk.send(TWO_ORDERS.replace("ana@", "zoe@")).wait()
    desk.settle(may_change_owners="on")
    assert Order.objects.get(number="1").customer.email == "ana@example.com"
    desk.finish()
    assert Order.objects.get(number="1").customer.email == "zoe@example.com"


def test_columns_are_remembered_once_imported_and_can_be_chosen_again(desk):
    content = sheet("Combien;Brut;Net", "2;10;8")
    desk.send(content).wait()
    desk.settle(column_5="quantity", column_6="unit_price")
    assert not ColumnMapping.objects.exists()
    desk.finish()

    assert "Combien → Quantity, Brut → Unit price" in desk.send(content).wait()
    desk.settle(column_6="", column_7="unit_price")
    desk.finish()
    assert "€16.00" in desk.send(content).wait()
    ColumnMapping.objects.update(columns={"5": "quantity", "6": "unit_price"})  # By a colleague, meanwhile.
    assert "remembered" in desk.finish()
    assert Order.objects.get().total_cents == 1600


def test_preview_from_before_doubts_were_reported_opens_and_imports(desk):
    desk.send(TWO_ORDERS).wait()
    upload = Upload.objects.get()
    kept = ("format", "error", "totals", "first_orders", "warnings", "skipped", "columns", "controls")
    upload.findings = {name: upload.findings[name] for name in kept}
    upload.options = dict.fromkeys(("date_order", "decimal_mark", "currency", "encoding"), "") | {
        "positions": {"3": "title"}
    }
    upload.save()
    assert "Import 2 orders" in desk.read()
    desk.finish()
    assert Order.objects.count() == 2
