"""Reads a SKILL.md, or a zip of a skill's folder. Nothing is ever unpacked to disk."""

import stat
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO

from django.utils.translation import gettext_lazy as _

from assistant.knowledge.skills import limits, skill_files
from assistant.knowledge.skills.bundles import assemble, is_clutter, is_main_file, too_many_entries
from assistant.knowledge.skills.types import Problem, Skill

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED = 0x1


def read_upload(file: IO[bytes], file_name: str) -> Skill:
    """Raises `Problem`."""
    most_bytes = limits.UPLOAD_MEGABYTES * 1_000_000
    data = file.read(most_bytes + 1)
    try:
        if len(data) > most_bytes:
            raise Problem(_("It is over %(limit)s MB."), limit=limits.UPLOAD_MEGABYTES)
        if data.startswith(b"PK"):
            return _read_zip(data, file_name)
        skill = skill_files.parse(skill_files.decode(data))
    except Problem as problem:
        raise problem.at(problem.file or file_name) from None
    return replace(skill, warnings=tuple(each.at(file_name) for each in skill.warnings))


def _read_zip(data: bytes, file_name: str) -> Skill:
    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except _DAMAGED:
        raise _damaged() from None
    if len(archive.infolist()) > limits.ENTRIES:
        raise too_many_entries()
    members = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # As Windows PowerShell writes them.
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts:
            raise Problem(_("One of its paths leads out of the folder."))
        if path.name and not name.endswith("/") and not any(map(is_clutter, path.parts)):
            members[path] = member
    folders = [path.parent for path in members if is_main_file(path.name)]
    top = min(folders, key=lambda folder: len(folder.parts), default=PurePosixPath())
    if not all(folder.is_relative_to(top) for folder in folders):
        raise Problem(_("It holds several skills. Upload one at a time."))
    readers = {
        path.relative_to(top).as_posix(): partial(_read, archive, member)
        for path, member in members.items()
        if path.is_relative_to(top)
    }
    return assemble(readers, place=str(file_name / top), folder_name=top.name)


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Problem(_("It is not an ordinary file."))
    # Python unpacks the other methods without a bound, however little is asked for.
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not is_usual or member.flag_bits & _ENCRYPTED:
        raise Problem(_("It has a password, or an unusual compression. Make an ordinary zip."))
    try:
        with archive.open(member) as file:
            return file.read(limits.FILE_BYTES + 1)
    except _DAMAGED:
        raise _damaged() from None


def _damaged() -> Problem:
    return Problem(_("The zip is damaged. Make it again."))
