"""An authenticator app, and staff who have one."""

import re

import pyotp
from django.utils import timezone

from assistant.backoffice.two_factor import actions as two_factor


class App:
    def __init__(self, key):
        self.key = key

    @classmethod
    def shown_in(cls, response):
        return cls(re.search(r"<pre>([A-Z2-7 ]+)</pre>", response.text)[1].replace(" ", ""))

    def code(self, steps=0):
        return pyotp.TOTP(self.key).at(timezone.now(), counter_offset=steps)


def enrol(staff):
    """It spends the current code. The app also keeps the recovery codes."""
    app = App(two_factor.new_key())
    app.recovery_codes = two_factor.turn_on(staff, app.key, app.code())
    return app
