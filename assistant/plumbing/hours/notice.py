"""What the shop tells everyone for a while, such as a carrier's strike."""

from django.utils import timezone

from assistant.models import Rules


def current_notice(rules: Rules) -> dict[str, str]:
    """By language. Empty once its last day has passed."""
    if rules.notice_until and rules.notice_until < timezone.localdate():
        return {}
    return {language: text for language, text in (("en", rules.notice_en), ("fr", rules.notice_fr)) if text}
