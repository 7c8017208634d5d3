from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.backoffice.two_factor import actions as two_factor
from orders.actors import SYSTEM
from orders.characters import storable


class Command(BaseCommand):
    help = "Turn off someone's two-factor login and end their sessions, so that they can set it up again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        named = {"name": storable(username)}
        staff = User.objects.filter(username=named["name"]).first()
        if staff is None:
            raise CommandError(_("No account has the username %(name)s.") % named)
        if two_factor.reset(staff, actor=SYSTEM):
            self.stdout.write(_("Two-factor login is reset for %(name)s.") % named)
        else:
            self.stdout.write(_("%(name)s does not have two-factor login.") % named)
