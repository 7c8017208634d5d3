from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from assistant.customers.identity.links import sign_in_path
from assistant.customers.identity.tokens import InvalidToken, read_token, sign_token

LIFETIME_SECONDS = 3600


class Command(BaseCommand):
    help = "Print a link that opens the chat as this customer for an hour, as the shop's site would sign it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--port", type=int, default=settings.PORT, help="if COMPTOIR_PUBLIC_URL is not set"
        )

    def handle(self, *args: Any, email: str, port: int, **options: Any) -> None:
        token = sign_token(email, lifetime_seconds=LIFETIME_SECONDS)
        try:
            read_token(token)
        except InvalidToken as error:
            raise CommandError(error) from None
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(address + sign_in_path(token))
