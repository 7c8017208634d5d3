import os
import re
import stat
import zipfile
from io import BytesIO

import pytest
from django.utils import translation

from assistant.config import environment
from assistant.knowledge.skills import limits
from assistant.knowledge.skills.folders import read_shelf
from assistant.knowledge.skills.library import SHIPPED_DIR
from assistant.knowledge.skills.types import Problem, Source
from assistant.knowledge.skills.uploads import read_upload
from assistant.tools import REGISTRY
from tests.support.environment import ROOT
from tests.support.skills import skill_text, write_skill, zipped

FRENCH = skill_text(description="Emballage cadeau, prêt à offrir.", body="# Étapes\n\nProposez du papier.")


def upload(data, name="SKILL.md"):
    return read_upload(BytesIO(data.encode() if isinstance(data, str) else data), name)


def causes(problems):
    return {each.file.rpartition("/")[2]: each.cause for each in problems}


@pytest.mark.parametrize(
    "data",
    [
        FRENCH.encode("utf-8-sig"),
        FRENCH.encode("utf-16"),
        FRENCH.encode("windows-1252"),
        FRENCH.replace("\n", "\r\n"),
        FRENCH.replace("\n", "\r"),
        "\n" + FRENCH.replace("---", "--- "),
        zipped({"SKILL.md": FRENCH}),
        zipped({"repository/gift-wrap/skill.md": FRENCH, "repository/README.md": "Outside."}),
        zipped({"gift-wrap\\SKILL.md": FRENCH, "__MACOSX/gift-wrap/._SKILL.md": b"\0", ".DS_Store": b"\0"}),
    ],
    ids=range(9),
)
def test_a_skill_reads_the_same_however_it_was_saved(data):
    assert upload(data) == upload(FRENCH)
    assert upload(data).body == "# Étapes\n\nProposez du papier."


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Use when: a gift is ordered", "Use when: a gift is ordered"),
        ("For order #12, or [any] other", "For order #12, or [any] other"),
        ("Gifts.\n  Use when: asked", "Gifts. Use when: asked"),
        ("\n  Use when: asked", "Use when: asked"),
        (">\n  Gifts.\n  Use when: asked", "Gifts. Use when: asked"),
        ("|\n  Gifts.\n  ## Rules", "Gifts. ## Rules"),
        ("'It''s for gifts'", "It's for gifts"),
        (r'"Gifts\0 \ud800🎁"', "Gifts 🎁"),
        ("no", "no"),
    ],
)
def test_a_description_is_read_as_it_was_meant(written, read):
    assert upload(skill_text(description=written, more="compatibility: Needs: paper\n")).description == read


def test_aliases_and_tags_are_neither_expanded_nor_built():
    levels = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(40))
    more = f"l0: &l0 [x]\n{levels}metadata: !!python/object/apply:builtins.int [x]\n"
    assert upload(skill_text(more=more)).description == "Wrapping a gift."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "must start with a name"),
        ("# Gifts\nWrap them.", "must start with a name"),
        ("---\nname: a\ndescription: b\nWrap them.", "must start with a name"),
        (skill_text(name="!!"), "YAML is not valid, from line 2"),
        (skill_text(name=""), "needs a name"),
        (skill_text(description=""), "needs a description"),
        (skill_text(body=""), "no instructions"),
        (skill_text(description="a\n  b", more="license: 'open\n"), "YAML is not valid, from line 5"),
        (skill_text(more=r'x: "\U99999999"' + "\n"), "YAML is not valid"),
        (skill_text(description='"Where is it?" and the like'), "YAML is not valid, from line 3"),
        (skill_text(more=f"x: {'[' * 600}\n"), "YAML is not valid"),
        (skill_text(more="x: y\n" * 2000), "over 8000 characters"),
        (skill_text(more="disable-model-invocation: true\n"), "forbids a model"),
        (skill_text(body="x" * limits.FILE_BYTES), "over 100 kB"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (FRENCH.encode() + b"\xff", "not text"),
        (b"x" * 10_000_001, "over 10 MB"),
        (zipped({"SKILL.md": FRENCH})[:-30], "zip is damaged"),
        (zipped({"SKILL.md": FRENCH}, zipfile.ZIP_STORED).replace(b"papier", b"carton"), "zip is damaged"),
        (zipped({"SKILL.md": FRENCH}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"notes.md": "Notes."}), "has no SKILL.md"),
        (zipped({"a/SKILL.md": FRENCH, "b/SKILL.md": FRENCH}), "several skills"),
        (zipped({"SKILL.md": FRENCH, "../notes.md": "x"}), "leads out"),
        (zipped({"SKILL.md": FRENCH, "/notes.md": "x"}), "leads out"),
        (zipped({f"{number}.md": "" for number in range(1001)}), "over 1000 files"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_skill_that_cannot_be_used_is_refused_by_file_and_cause(data, cause):
    with pytest.raises(Problem, match=f"^mine.*{cause}"):
        upload(data, "mine")


def test_a_zips_bad_files_are_left_out_and_named():
    link = zipfile.ZipInfo("link.md")
    link.external_attr = stat.S_IFLNK << 16
    files = {"SKILL.md": FRENCH, "sizes.md": "S, M", "bomb.md": b"0" * 20_000_000, link: "sizes.md"}
    skill = upload(zipped(files | {"scripts/run.md": "x", "logo.png": b"\x89PNG", "raw.txt": b"ab\0\0cd"}))
    assert skill.files == {"sizes.md": "S, M"}
    assert {name: cause[:15] for name, cause in causes(skill.warnings).items()} == {
        "bomb.md": "It is over 100 ",
        "link.md": "It is not an or",
        "logo.png": "Only text files",
        "raw.txt": "It is not text,",
        "run.md": "Scripts are nev",
    }


@pytest.mark.parametrize(("size", "kept"), [(1, 50), (90_000, 5)])
def test_a_skill_has_room_for_only_so_many_files(size, kept):
    skill = upload(zipped({"SKILL.md": FRENCH} | {f"{number:02}.md": "x" * size for number in range(51)}))
    assert len(skill.files) == kept
    assert "no room" in causes(skill.warnings)["50.md"]


@pytest.mark.parametrize(
    ("text", "name", "warning"),
    [
        (skill_text("Gift_Wrap é"), "gift-wrap-e", "lowercase letters"),
        (skill_text("a" * 70), "a" * 64, "lowercase letters"),
        (skill_text("presents"), "presents", "not its folder's name"),
        ("---\ndescription: Gifts.\n---\nWrap.", "gift-wrap", "loaded as “gift-wrap”"),
        (skill_text(description="x" * 2000), "gift-wrap", "cut to 1024"),
        (skill_text(more="allowed-tools: Bash(git:*) Read\n"), "gift-wrap", "allowed-tools field is ignored"),
    ],
    ids=range(6),
)
def test_a_lesser_fault_is_a_warning(folder, text, name, warning):
    write_skill(folder, files={"SKILL.md": text})
    (skill,) = read_shelf(folder, Source.FOLDER).skills
    assert skill.name == name
    assert warning in causes(skill.warnings)["SKILL.md"]


def test_faulty_skills_are_named_in_the_readers_language_and_the_others_load(folder, tmp_path):
    write_skill(folder)
    write_skill(folder, "blank", description="")
    write_skill(folder, "twin", files={"SKILL.md": skill_text()})
    (folder / "linked").symlink_to(write_skill(tmp_path, "linked"))
    for name in ("empty", ".git", "piped"):
        (folder / name).mkdir()
    os.mkfifo(folder / "piped/SKILL.md")
    (folder / "README.md").write_text("Not a skill.")

    shelf = read_shelf(folder, Source.FOLDER)

    assert [skill.name for skill in shelf.skills] == ["gift-wrap"]
    assert [str(fault).removeprefix(f"{folder}/") for fault in shelf.faults] == [
        "blank/SKILL.md · It needs a description, which tells the model when to use it.",
        "empty · It has no SKILL.md.",
        "linked · It is a link that leads out of the folder.",
        "piped/SKILL.md · It is not an ordinary file.",
        "twin · Another folder has a skill named “gift-wrap”.",
    ]
    with translation.override("fr"):
        assert shelf.faults[1].cause == "Il n’a pas de SKILL.md."


def test_only_links_that_stay_in_the_skills_folder_are_followed(folder):
    skill, other = write_skill(folder, files={"sizes.md": "S, M"}), write_skill(folder, "other")
    links = {"same.md": skill / "sizes.md", "out.md": other / "SKILL.md", "up": folder, "loop.md": "loop.md"}
    for name, target in links.items():
        (skill / name).symlink_to(target)
    (skill / os.fsdecode(b"caf\xe9.md")).write_text("x")

    read = read_shelf(folder, Source.FOLDER).skills[0]

    assert read.files == {"same.md": "S, M", "sizes.md": "S, M"}
    assert set(causes(read.warnings)) == {"out.md", "up", "loop.md", "caf?.md"}


def test_a_wrong_or_crowded_folder_is_explained(folder, monkeypatch):
    monkeypatch.setattr(limits, "SKILLS", 1)
    one, _other = write_skill(folder), write_skill(folder, "other")
    assert "the folder above it" in str(*read_shelf(one, Source.FOLDER).faults)
    assert "cannot be read" in str(*read_shelf(folder / "gone", Source.FOLDER).faults)
    assert "Only its first 1 skills" in str(*read_shelf(folder, Source.FOLDER).faults)
    monkeypatch.setenv("COMPTOIR_SKILLS_DIR", str(folder / "gone"))
    with pytest.raises(environment.WrongSetting, match="is not a folder"):
        environment.folder("COMPTOIR_SKILLS_DIR")


def test_the_shipped_skills_name_only_tools_and_fields_that_exist():
    shelf = read_shelf(SHIPPED_DIR, Source.SHIPPED)
    assert [skill.name for skill in shelf.skills] == [
        "address-change",
        "cancellation",
        "damaged-parcel",
        "exchange",
        "late-delivery",
        "withdrawal",
    ]
    assert not shelf.faults and not any(skill.warnings for skill in shelf.skills)
    places = (
        "assistant/tools",
        "assistant/gate",
        "assistant/models",
        "assistant/request_kinds",
        "orders/models",
    )
    code = (ROOT / "orders/rules/outlook.py").read_text()
    code += "".join(path.read_text() for place in places for path in (ROOT / place).rglob("*.py"))
    for skill in shelf.skills:
        for word in re.findall(r"\w+_\w+", " ".join([skill.body, *skill.files.values()])):
            assert word in REGISTRY or f'"{word}"' in code
        assert set(re.findall(r"references/\w+\.md", skill.body)) == set(skill.files)


def test_a_hint_in_brackets_and_a_name_from_macos_are_read():
    files = {
        "SKILL.md": skill_text(more="argument-hint: [order] [reason]\n"),
        "e\u0301te\u0301.md": "Summer.",
    }
    assert upload(zipped(files)).files == {"été.md": "Summer."}
