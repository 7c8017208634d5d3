import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from assistant.audit.verification import verify
from assistant.knowledge.skills import limits
from assistant.knowledge.skills.library import current_library
from assistant.models import Entry, SkillSwitchedOff, StoredSkill
from tests.support.shop import add_staff
from tests.support.skills import skill_text, write_skill, zipped

SKILLS = "/admin/assistant/storedskill/"
GIFTS = {"name": "gift-wrap", "description": "Wrapping\r\na gift.", "body": "One\r\nTwo"}


@pytest.fixture
def admin(db, client):
    client.force_login(add_staff("admin"))
    return client


def change(client, name, **form):
    return client.post(f"{SKILLS}{name}/change/", form, follow=True)


def upload(client, data, **form):
    return client.post(
        f"{SKILLS}upload/", {"file": SimpleUploadedFile("mine.zip", data), **form}, follow=True
    )


def logged():
    return [(entry.event, entry.text) for entry in Entry.objects.filter(chain="skills").order_by("position")]


def test_staff_write_switch_and_delete_a_skill_and_each_change_is_audited(admin):
    admin.post(f"{SKILLS}add/", GIFTS)
    skill = current_library().active["gift-wrap"]
    assert (skill.description, skill.body) == ("Wrapping a gift.", "One\nTwo")
    for name in ("gift-wrap", "gift-wrap", "unknown"):
        admin.post(SKILLS, {"off": name})
    assert "gift-wrap" not in current_library().active
    change(admin, "gift-wrap", delete="")

    assert not StoredSkill.objects.exists() and not SkillSwitchedOff.objects.exists()
    assert logged() == [(f"skill.{e}", "gift-wrap") for e in ("saved", "turned_off", "deleted", "turned_on")]
    saved = Entry.objects.get(event="skill.saved")
    assert (saved.actor_kind, saved.data, saved.content["body"]) == ("staff", {}, "One\nTwo")
    verify()


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"name": "Gift Wrap"}, "Use lowercase letters"),
        ({"name": "gift-wrap"}, "already written"),
        ({"name": "other"}, "which is the limit"),
        ({"description": "x" * 1025}, "at most 1024"),
        ({"body": "Typed" + "é" * 50_000}, "over 100 kB"),
    ],
    ids=range(5),
)
def test_a_refused_skill_comes_back_as_it_was_typed(admin, monkeypatch, fields, error):
    monkeypatch.setattr(limits, "SKILLS", 1)
    admin.post(f"{SKILLS}add/", GIFTS)
    page = admin.post(f"{SKILLS}add/", GIFTS | {"body": "Typed"} | fields).text
    assert error in page and "Typed" in page
    assert StoredSkill.objects.get().body == "One\nTwo"


def test_a_shipped_skill_is_copied_with_its_files_edited_and_given_up(admin):
    name, reasons = "damaged-parcel", "references/reasons.md"
    shipped = current_library().active[name]
    page = change(admin, name, save="", description="Ours.", body="Typed").text
    assert "Only a skill that was written" in page and "Typed" in page

    assert "takes the place of the shipped skill" in change(admin, name, copy="").text
    assert current_library().active[name].files == shipped.files
    change(admin, name, save="", description="Ours.", body="Apologise.")
    change(admin, name, save_file=reasons, path=reasons, text="New")
    change(admin, name, add_file="", path="sizes.md", text="S, M")
    for path, error in (
        ("sizes.md", "already has"),
        ("../x.md", "plain name"),
        ("scripts/x.md", "never run"),
    ):
        assert error in change(admin, name, add_file="", path=path, text="Lost").text
    ours = current_library().active[name]
    assert (ours.body, ours.files) == ("Apologise.", {reasons: "New", "sizes.md": "S, M"})
    change(admin, name, delete_file=reasons)
    assert list(current_library().active[name].files) == ["sizes.md"]

    change(admin, name, delete="")
    assert current_library().active[name] == shipped


def test_an_upload_says_what_it_left_out_and_replaces_nothing_unasked(admin):
    files = {
        "gift-wrap/SKILL.md": skill_text(),
        "gift-wrap/sizes.md": "S",
        "gift-wrap/logo.png": bytes(400_000),
    }
    assert ".xml. (mine.zip/gift-wrap/logo.png)" in upload(admin, zipped(files, method=0)).text
    assert "mine.zip · It needs a description" in upload(admin, skill_text(description="").encode()).text
    newer = skill_text(body="Newer.").encode()
    assert "already written or uploaded" in upload(admin, newer).text
    assert StoredSkill.objects.get().files == {"sizes.md": "S"}
    upload(admin, newer, may_replace="on")
    assert current_library().active["gift-wrap"].body == "Newer."


def test_the_page_and_the_command_give_the_same_report(admin, folder):
    write_skill(folder, "withdrawal", description="<b>Ours</b>", body="x" * 300)
    write_skill(folder, "broken", description="")
    cause, output = "It needs a description, which tells the model when to use it.", StringIO()
    with pytest.raises(CommandError, match="It needs a description"):
        call_command("skills", "--json", stdout=output)

    report, page = json.loads(output.getvalue()), admin.get(SKILLS).text
    assert report["faults"] == [{"file": f"{folder}/broken/SKILL.md", "cause": cause}]
    ours = report["skills"][-1]
    assert (ours["source"], ours["hides"], ours["loaded_tokens"]) == ("folder", ["shipped"], 100)
    for text in (f"{folder}/broken/SKILL.md", cause, "&lt;b&gt;Ours", "and 100 more", "place of the shipped"):
        assert text in page


@pytest.mark.parametrize("part", ["", "SKILL.md", ".."])
def test_the_command_checks_one_skill_without_installing_it(db, tmp_path, part):
    output = StringIO()
    call_command("skills", str(write_skill(tmp_path) / part), stdout=output)
    assert output.getvalue().startswith("gift-wrap · On")
    assert "gift-wrap" not in current_library().by_name
    call_command("skills", str(tmp_path / "gift-wrap" / part), "--json", stdout=(output := StringIO()))
    assert json.loads(output.getvalue())["skills"][0]["source"] == "folder"


@pytest.mark.parametrize(("group", "status"), [("Operators", 200), ("Agents", 403)])
def test_only_administrators_change_skills(db, client, group, status):
    client.force_login(add_staff("someone", group))
    assert {client.get(SKILLS + page).status_code for page in ("", "withdrawal/change/")} == {status}
    for page in ("", "add/", "upload/", "withdrawal/change/"):
        assert client.post(SKILLS + page, {"off": "withdrawal", "copy": "", **GIFTS}).status_code == 403
    assert logged() == []
