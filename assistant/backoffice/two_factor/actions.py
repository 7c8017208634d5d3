"""Turns a member of staff's second factor on and off, and checks its codes. Each code works once."""

import hashlib
import re
import secrets
import unicodedata

import pyotp
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from pyotp.exceptions import OTPVerificationError

from assistant import audit
from assistant.models import Event, RecoveryCode, SecondFactor
from assistant.plumbing import limits
from orders.actors import Actor
from orders.encryption import UnreadableSecrets, decrypt, encrypt

RECOVERY_CODES = 10
DRIFT_STEPS = 1  # A phone's clock may be this many half-minutes off.
_RECOVERY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that can be misread as another.
_RECOVERY_LENGTH = 16


class CodeRefused(Exception):
    """The message is translated, for whoever typed the code."""


def new_key() -> str:
    return pyotp.random_base32()


@sensitive_variables()
@transaction.atomic
def turn_on(staff: User, key: str, first_code: str) -> list[str]:
    """It replaces any earlier key. Gives the recovery codes, which cannot be had again."""
    step = _step_of(_plain(first_code), key)
    factor = _lock_unchanged(staff)
    was_on, factor.last_step = factor.is_on, step
    _change_key(factor, encrypt({"key": key}))
    staff.second_factor = factor
    _record(Event.TWO_FACTOR_MOVED if was_on else Event.TWO_FACTOR_TURNED_ON, staff)
    return _new_recovery_codes(factor)


@transaction.atomic
def turn_off(staff: User) -> None:
    factor = _lock_unchanged(staff)
    _change_key(factor, "")
    staff.second_factor = factor
    _record(Event.TWO_FACTOR_TURNED_OFF, staff)


@transaction.atomic
def reset(staff: User, *, actor: Actor) -> bool:
    """For someone who has lost both their phone and their codes. False if it was not on."""
    factor = SecondFactor.objects.select_for_update().filter(staff=staff).first()
    if not (factor and factor.is_on):
        return False
    _change_key(factor, "")
    _record(Event.TWO_FACTOR_RESET, staff, actor)
    return True


@transaction.atomic
def renew_recovery_codes(staff: User) -> list[str]:
    codes = _new_recovery_codes(_lock_unchanged(staff))
    _record(Event.RECOVERY_CODES_RENEWED, staff)
    return codes


@sensitive_variables()
def use_code(staff: User, typed: str) -> None:
    """Call it outside any transaction, or a refusal would undo the counting of its own attempt."""
    factor, is_recovery = SecondFactor.of(staff), is_recovery_code(typed)
    # Counted apart, so that whoever guesses at the app's codes does not lock the recovery codes too.
    attempt = staff.pk, factor.epoch, is_recovery
    limits.count_second_factor(attempt)
    (_use_recovery_code if is_recovery else _use_app_code)(staff, _plain(typed))
    limits.forgive_second_factor(attempt)


def is_recovery_code(typed: str) -> bool:
    return len(_plain(typed)) == _RECOVERY_LENGTH


def has_unreadable_key(factor: SecondFactor) -> bool:
    try:
        decrypt(factor.encrypted_key)
    except UnreadableSecrets:
        return True
    return False


def _use_app_code(staff: User, code: str) -> None:
    factor = SecondFactor.of(staff)
    if has_unreadable_key(factor):
        raise CodeRefused(
            _(
                "The server's SECRET_KEY has changed, so your app's codes no longer work. "
                "Use a recovery code, or ask an administrator to reset your two-factor login."
            )
        )
    step = _step_of(code, decrypt(factor.encrypted_key)["key"])
    unused = SecondFactor.objects.filter(staff=staff, epoch=factor.epoch, last_step__lt=step)
    if not unused.update(last_step=step):
        raise CodeRefused(_("This code has already been used. Wait for your app to show the next one."))


@transaction.atomic
def _use_recovery_code(staff: User, code: str) -> None:
    deleted, _kinds = _lock_unchanged(staff).recovery_codes.filter(digest=_digest(staff.pk, code)).delete()
    if not deleted:
        raise CodeRefused(_("This recovery code is wrong, or has already been used."))
    _record(Event.RECOVERY_CODE_USED, staff)


def _step_of(code: str, key: str) -> int:
    if not re.fullmatch("[0-9]{6}", code):
        raise CodeRefused(_("The app's code has 6 digits. Please check it."))
    try:
        return pyotp.TOTP(key).verify_and_get_timecode(
            code, for_time=timezone.now(), valid_window=DRIFT_STEPS
        )
    except OTPVerificationError:
        raise CodeRefused(_("This code is wrong. Check it, and that your phone's clock is right.")) from None


def _lock_unchanged(staff: User) -> SecondFactor:
    """What was proved against one key must not act on the next."""
    seen_epoch = SecondFactor.of(staff).epoch
    factor, _created = SecondFactor.objects.select_for_update().get_or_create(staff_id=staff.pk)
    if factor.epoch != seen_epoch:
        raise CodeRefused(_("Your two-factor login has just been changed elsewhere. Please sign in again."))
    return factor


def _change_key(factor: SecondFactor, encrypted_key: str) -> None:
    factor.encrypted_key, factor.epoch = encrypted_key, factor.epoch + 1
    factor.turned_on_at = timezone.now() if encrypted_key else None
    factor.save()
    factor.recovery_codes.all().delete()


def _new_recovery_codes(factor: SecondFactor) -> list[str]:
    codes = [
        "".join(secrets.choice(_RECOVERY_LETTERS) for _letter in range(_RECOVERY_LENGTH))
        for _code in range(RECOVERY_CODES)
    ]
    factor.recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(
        RecoveryCode(factor=factor, digest=_digest(factor.pk, code)) for code in codes
    )
    return ["-".join(re.findall("....", code)) for code in codes]


def _plain(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).lower()


def _digest(staff_id: int, code: str) -> str:
    """Not keyed, so that the codes outlast a change of SECRET_KEY. With 79 random bits, none is guessed."""
    return hashlib.sha256(f"{staff_id}:{code}".encode()).hexdigest()


def _record(event: Event, staff: User, actor: Actor | None = None) -> None:
    audit.record(
        audit.SHOP_CHAIN,
        event,
        actor=actor or Actor("staff", staff.pk),
        data={"user": staff.pk},
        content={"text": staff.get_username()},
    )
