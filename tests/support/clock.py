from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone

_real_now = timezone.now


@contextmanager
def later(**delay):
    """For the product's own clock. Tokens and field defaults keep the real one."""
    with patch("django.utils.timezone.now", lambda: _real_now() + timedelta(**delay)):
        yield
