"""Reads skills from disk: a folder of NAME/SKILL.md."""

import os
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from assistant.knowledge.skills import limits
from assistant.knowledge.skills.bundles import assemble, is_clutter, is_main_file, too_many_entries
from assistant.knowledge.skills.types import Problem, Skill, Source


@dataclass(frozen=True, eq=False)
class Shelf:
    skills: tuple[Skill, ...] = ()
    faults: tuple[Problem, ...] = ()


def read_shelf(root: Path, source: Source) -> Shelf:
    try:
        folders = _folders(root)
    except Problem as problem:
        return Shelf(faults=(problem.at(str(root)),))
    skills: dict[str, Skill] = {}
    faults = []
    for folder in folders[: limits.SKILLS]:
        try:
            _check_inside(folder, root)
            skill = read_skill(folder)
            if skill.name in skills:
                raise Problem(_("Another folder has a skill named “%(name)s”."), name=skill.name)
            skills[skill.name] = replace(skill, source=source)
        except Problem as problem:
            faults.append(problem.at(problem.file or str(folder)))
    if len(folders) > limits.SKILLS:
        faults.append(Problem(_("Only its first %(limit)s skills are read."), str(root), limit=limits.SKILLS))
    return Shelf(tuple(skills.values()), tuple(faults))


def read_skill(folder: Path) -> Skill:
    readers = {path.relative_to(folder).as_posix(): partial(_read, path, folder) for path in _files(folder)}
    return assemble(readers, place=str(folder), folder_name=folder.absolute().name)


def stamp(root: Path) -> Hashable:
    """Changes whenever `read_shelf` would find something else, and opens no file."""
    try:
        folders = _folders(root)
    except Problem as problem:
        return problem.cause
    marks: list[Hashable] = [*map(_mark, folders)]
    for folder in folders[: limits.SKILLS]:
        with suppress(Problem):
            _check_inside(folder, root)
            marks += map(_mark, _files(folder))
    return tuple(marks)


def _folders(root: Path) -> list[Path]:
    paths = _listed(root)
    if any(is_main_file(path.name) for path in paths):
        raise Problem(_("This is one skill's folder. Name the folder above it, which holds NAME/SKILL.md."))
    return [path for path in paths if os.path.isdir(path)]  # noqa: PTH112 - Path's own can raise


def _files(folder: Path) -> list[Path]:
    if len(found := list(islice(_walk(folder), limits.ENTRIES + 1))) > limits.ENTRIES:
        raise too_many_entries()
    return [path for path, is_folder in found if not is_folder]


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    waiting = [folder]
    while waiting:
        for path in _listed(waiting.pop()):
            is_folder = os.path.isdir(path) and not path.is_symlink()  # noqa: PTH112
            yield path, is_folder
            if is_folder:
                waiting.append(path)


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not is_clutter(path.name))
    except OSError as error:
        raise _unreadable(error).at(str(folder)) from None


def _mark(path: Path) -> Hashable:
    try:
        status = path.stat()
    except OSError:
        return path
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _read(path: Path, folder: Path) -> bytes:
    _check_inside(path, folder)
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise Problem(_("It is not an ordinary file."))
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise _unreadable(error) from None


def _check_inside(path: Path, folder: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise Problem(_("It is a link that leads out of the folder."))


def _unreadable(error: OSError) -> Problem:
    return Problem(_("It cannot be read (%(reason)s)."), reason=error.strerror)
