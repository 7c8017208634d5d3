"""Makes a skill from the files of its folder, whether that is on disk or in a zip."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from unicodedata import normalize

from django.utils.translation import gettext_lazy as _

from assistant.knowledge.skills import limits, skill_files
from assistant.knowledge.skills.types import MAIN_FILE, Problem, Skill

TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".csv", ".tsv", ".json", ".yaml", ".yml", ".html", ".xml")
# Each returns a byte more than a file may hold, at most, or raises `Problem`.
Readers = Mapping[str, Callable[[], bytes]]


def is_main_file(path: str) -> bool:
    return path.lower() == MAIN_FILE.lower()


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "node_modules", "Thumbs.db")


def too_many_entries() -> Problem:
    return Problem(_("It holds over %(limit)s files and folders."), limit=limits.ENTRIES)


def assemble(readers: Readers, *, place: str, folder_name: str) -> Skill:
    """A bad reference file is left out with a warning. A bad SKILL.md raises `Problem`."""
    main = min(filter(is_main_file, readers), default=None)
    if main is None:
        raise Problem(_("It has no SKILL.md.")).at(place)
    try:
        skill = skill_files.parse(skill_files.decode(readers[main]()), folder_name)
    except Problem as problem:
        raise problem.at(f"{place}/{main}") from None
    files: dict[str, str] = {}
    warnings = [each.at(f"{place}/{main}") for each in skill.warnings]
    for path in sorted(readers.keys() - {main}):
        try:
            check_path(path)
            check_room(files, "")  # Before reading, so that a full skill costs no more.
            text = skill_files.decode(readers[path]())
            check_room(files, text)
            files[normalize("NFC", path)] = text  # macOS stores an accent apart from its letter.
        except Problem as problem:
            warnings.append(problem.at(f"{place}/{path}"))
    return replace(skill, files=files, warnings=tuple(warnings))


def check_path(path: str) -> None:
    parts = path.split("/")
    is_plain = path.isprintable() and "\\" not in path and all(part and part[0] != "." for part in parts)
    if not is_plain or is_main_file(path) or len(path.encode()) > limits.PATH_BYTES:
        message = _("A reference file needs a plain name of up to %(limit)s bytes, as references/sizes.md.")
        raise Problem(message, limit=limits.PATH_BYTES)
    if parts[0] == "scripts":
        raise Problem(_("Scripts are never run, nor read."))
    if PurePosixPath(path).suffix.lower() not in TEXT_SUFFIXES:
        raise Problem(_("Only text files are read: %(kinds)s."), kinds=" ".join(TEXT_SUFFIXES))


def check_room(files: Mapping[str, str], text: str) -> None:
    size_bytes = sum(len(each.encode()) for each in (*files.values(), text))
    if len(files) >= limits.REFERENCE_FILES or size_bytes > limits.REFERENCE_BYTES:
        message = _(
            "There is no room for it: a skill takes %(count)s reference files, of %(size)s kB in all."
        )
        raise Problem(message, count=limits.REFERENCE_FILES, size=limits.REFERENCE_BYTES // 1000)
