"""The `comptoir` command, with the product's clock set back to when the saved shops were made.

It needs nothing but the product, so that it can also run an earlier release.
"""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from assistant.config import cli

SAVED_AT = datetime(2025, 6, 10, 9, tzinfo=UTC)


def set_clock(moment):
    """It runs on from there. This patches what `timezone.now` reads, since fields keep that very function."""
    offset = moment - datetime.now(UTC)

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + offset

    timezone.datetime = Shifted


if __name__ == "__main__":
    set_clock(SAVED_AT + timedelta(hours=1))
    cli.main()
