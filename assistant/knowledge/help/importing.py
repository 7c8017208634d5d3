"""Loads files of help. A faulty file or row is reported, and the others load."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.utils.text import Truncator, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant import Json
from assistant.knowledge.help import documents, limits
from assistant.knowledge.help.articles import BadArticle, Change, Document, Kept, Origin, import_article
from assistant.knowledge.help.documents import Draft, Unreadable
from assistant.language import words
from assistant.language.guided.language import DOCUMENT_CHARACTERS, detect
from assistant.language.llm.unicode import well_formed
from assistant.models import Article
from orders.actors import Actor
from orders.languages import LANGUAGES

_LANGUAGE_NAMES = {
    "francais": "fr",
    "french": "fr",
    "fra": "fr",
    "anglais": "en",
    "english": "en",
    "eng": "en",
}


@dataclass(frozen=True)
class Skipped:
    file: str
    row: int | None
    reason: str

    def __str__(self) -> str:
        place = _("%(file)s, row %(row)s") % vars(self) if self.row else self.file
        return _("%(place)s: %(reason)s") % {"place": place, "reason": self.reason}


@dataclass
class Report:
    changes: Counter[Change] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def articles(self) -> int:
        return self.changes.total()

    def as_json(self) -> Json:
        counts = {change.value: self.changes[change] for change in Change}
        return {
            "articles": self.articles,
            **counts,
            "skipped": [*map(vars, self.skipped)],
            "warnings": self.warnings,
        }

    def __str__(self) -> str:
        message = ngettext(
            "%(articles)s article read. New: %(created)s. Updated: %(updated)s.",
            "%(articles)s articles read. New: %(created)s. Updated: %(updated)s.",
            self.articles,
        )
        return message % self.as_json()


class Importer:
    def __init__(self, *, actor: Actor, replaces: Collection[str] = (), replaces_all: bool = False) -> None:
        """`replaces` has the ids of the articles to take from the files even if they would be kept."""
        self._replaces, self._replaces_all = replaces, replaces_all
        self.report, self._actor = Report(), actor
        self._seen: dict[tuple[str, str], Document] = {}

    def add_path(self, path: Path) -> None:
        """A file, or each one under a folder. A file's id is its path from there, without its ending."""
        for file in self._files_under(path) if path.is_dir() else [path]:
            name = well_formed(file.relative_to(path).as_posix() if path.is_dir() else file.name)
            try:
                with file.open("rb") as stream:
                    self.add_file(name, stream.read(limits.FILE_MEGABYTES * 1_000_000 + 1))
            except OSError as error:
                self._skip(name, None, _("It cannot be read (%(cause)s).") % {"cause": error.strerror})

    def add_file(self, name: str, data: bytes) -> None:
        try:
            if not (drafts := documents.read(name, data)):
                raise Unreadable(_("It holds no article."))
        except Unreadable as error:
            return self._skip(name, None, str(error))
        openings = " ".join(each.body[:200] for each in drafts[:10])
        usual = detect(openings, DOCUMENT_CHARACTERS) or settings.LANGUAGE_CODE
        in_file: dict[tuple[str, str], Document] = {}
        for draft in drafts:
            try:
                document = _document(draft, PurePosixPath(name), usual).checked()
                self._add(document if draft.key else _numbered(document, in_file), draft, name)
            except BadArticle as error:
                self._skip(name, draft.row, str(error))
        if unread := list(dict.fromkeys(column for draft in drafts for column in draft.unread_columns)):
            columns = Truncator(well_formed(", ".join(unread))).chars(300)
            message = _("%(file)s: the text in these columns was left out: %(columns)s.")
            self.report.warnings.append(message % {"file": name, "columns": columns})
        return None

    def _add(self, document: Document, draft: Draft, file: str) -> None:
        earlier = self._seen.get((document.key, document.language))
        if earlier and earlier != document:
            message = _("Another article of this import has the id “%(id)s”. Give each its own.")
            raise BadArticle(message % {"id": document.key})
        if earlier:
            return
        stored = Article.objects.filter(key=document.key, language=document.language).first()
        is_asked = self._replaces_all or document.key in self._replaces
        origin = Origin(PurePosixPath(file).suffix.lower(), states_id=bool(draft.key), may_replace=is_asked)
        try:
            _article, change = import_article(
                document, actor=self._actor, is_published=draft.is_published, origin=origin
            )
        except Kept as kept:
            self.report.changes[Change.UNCHANGED] += 1
            self.report.warnings.append(f"{file} · {kept} {self._how_to_replace(document.key)}")
            return
        self._seen[document.key, document.language] = document
        self.report.changes[change] += 1
        if stored and (stored.title, stored.body) != (document.title, document.body):
            is_own_file = stored.file_ending == origin.file_ending and stored.title == document.title
            if stored.is_edited or not is_own_file:
                message = _("%(file)s: “%(new)s” replaced “%(old)s”; the earlier text is in the audit log.")
                self.report.warnings.append(
                    message % {"file": file, "new": document.title, "old": stored.title}
                )
        if not draft.is_published and change != Change.UNCHANGED:
            message = _("%(file)s is marked as a draft, so it is unpublished. Publish it in the admin.")
            self.report.warnings.append(message % {"file": file})

    def _how_to_replace(self, key: str) -> str:
        if self._actor.kind == "staff":
            return _("To take the file's version, send it again with “Replace the articles” ticked.")
        option = f"--replace={shlex.quote(key)}"
        return _("To take the file's version, run this again with %(option)s.") % {"option": option}

    def _skip(self, name: str, row: int | None, reason: str) -> None:
        self.report.skipped.append(Skipped(name, row, reason))

    def _files_under(self, folder: Path) -> Iterable[Path]:
        files, others = [], Counter[str]()
        for number, file in enumerate(_visible_files(folder)):
            if number >= limits.FILES:
                self._skip(
                    folder.name, None, _("It holds more than %(limit)s files.") % {"limit": limits.FILES}
                )
                return []
            if file.suffix.lower() in documents.READERS:
                files.append(file)
            else:
                others[well_formed(file.suffix or file.name)] += 1
        if others:
            kinds = ", ".join(f"{ending} ({total})" for ending, total in others.most_common(10))
            self.report.warnings.append(
                _("Files of other kinds were left out: %(kinds)s.") % {"kinds": kinds}
            )
        if not files:
            self._skip(folder.name, None, _("It holds no article."))
        return sorted(files)


def _visible_files(folder: Path) -> Iterator[Path]:
    """Leaves out hidden files, and links that lead out of the folder, since articles are public."""
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden and path.resolve().is_relative_to(folder.resolve()):
            yield path


def _document(draft: Draft, file: PurePosixPath, usual_language: str) -> Document:
    if draft.fault:
        raise BadArticle(draft.fault)
    title, key = draft.title, draft.key
    if draft.row:
        key = key or Truncator("-".join(words.words(title))).chars(200, truncate="")
    else:
        title = title.strip() or re.sub(r"[-_\s]+", " ", file.stem).strip().capitalize()
        key = key or str(file.with_suffix(""))
    return Document(key, title, draft.body, _language(draft, usual_language))


def _numbered(document: Document, in_file: dict[tuple[str, str], Document]) -> Document:
    """A file without ids may ask one question twice, with two answers."""
    keys = (document.key if n == 1 else f"{document.key[:190]}-{n}" for n in count(1))
    key = next(key for key in keys if in_file.setdefault((key, document.language), document) == document)
    return replace(document, key=key)


def _language(draft: Draft, usual: str) -> str:
    """What a row states, it means. A page's `lang` often comes from its theme, so there the text decides."""
    stated = "".join(words.words(draft.language)[:1])
    stated = _LANGUAGE_NAMES.get(stated, stated)
    if stated in LANGUAGES and draft.row:
        return stated
    if stated and stated not in LANGUAGES:
        named = {"known": get_text_list(list(LANGUAGES)), "value": stated}
        raise BadArticle(_("Its language must be %(known)s, not “%(value)s”.") % named)
    return detect(f"{draft.title} {draft.body}", DOCUMENT_CHARACTERS) or stated or usual
