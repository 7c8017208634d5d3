from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MAIN_FILE = "SKILL.md"


class Source(models.TextChoices):
    """Of two skills with one name, the later source wins."""

    SHIPPED = "shipped", _("Shipped with Comptoir")
    FOLDER = "folder", _("From the skills folder")
    ADMIN = "admin", _("Written or uploaded here")


class Problem(Exception):
    """What is wrong with a file. Problems are cached, so each is put into words only when it is read."""

    def __init__(self, message: "StrOrPromise", file: str = "", **values: object) -> None:
        self._message, self._values = message, values
        self.file = file

    @property
    def cause(self) -> str:
        return str(self._message) % self._values

    def at(self, file: str) -> "Problem":
        # A name on disk can hold any bytes.
        return Problem(self._message, "".join(c if c.isprintable() else "?" for c in file), **self._values)

    def __str__(self) -> str:
        return f"{self.file} · {self.cause}" if self.file else self.cause


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str
    files: Mapping[str, str] = field(default_factory=dict)  # The reference files' texts, by path.
    source: Source = Source.ADMIN
    warnings: tuple[Problem, ...] = ()
