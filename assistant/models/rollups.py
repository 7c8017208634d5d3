"""The dashboard's sums. They hold ids, times and codes only. All but the gists can be made again."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant.models.triage import Topic


class Outcome(models.TextChoices):
    """How a conversation ended. `dashboard/episodes.py` decides which one holds."""

    SOLVED = "solved", pgettext_lazy("outcome", "Confirmed solved")
    DECIDED = "decided", pgettext_lazy("outcome", "Request decided, no verdict")
    HANDED_OFF = "handed_off", pgettext_lazy("outcome", "Handed off")
    CAME_BACK = "came_back", pgettext_lazy("outcome", "Came back")
    UNSOLVED = "unsolved", pgettext_lazy("outcome", "Said not solved")
    ABANDONED = "abandoned", pgettext_lazy("outcome", "Abandoned")
    OPEN = "open", pgettext_lazy("outcome", "Still open")


class Miss(models.TextChoices):
    """Why a turn of the assistant's was no answer. `dashboard/signs.py` decides."""

    NOT_UNDERSTOOD = "not_understood", _("The assistant did not understand.")
    NO_ARTICLE = "no_article", _("The assistant found no answer in the help.")
    NO_ORDER = "no_order", _("The assistant did not find the order.")
    NO_PRODUCT = "no_product", _("The assistant did not find the product.")
    SWITCHED_OFF = "switched_off", _("What the customer needed is switched off.")
    TOOL_FAILED = "tool_failed", _("A tool failed.")
    MODEL_FAILED = "model_failed", _("The model gave no usable answer.")
    REPEATED = "repeated", _("The assistant had nothing new to say.")


class Dashboard(models.Model):
    """One day of the shop's. A page reads one row a day, however busy the day was."""

    day = models.DateField(primary_key=True)
    figures = models.JSONField(default=dict)  # Counts, by the names in `dashboard/tally.py`.
    waits = models.JSONField(default=dict)  # By name too, as `dashboard/waits.py` packs them.
    products = models.JSONField(default=dict)  # Units by reason, by the key of a `ReturnedProduct`.
    top_products = models.JSONField(default=dict)  # The largest of those, which are all that a page reads.

    class Meta:
        verbose_name = verbose_name_plural = _("dashboard")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return str(self.day)


class ReturnedProduct(models.Model):
    """A title can hold a name, so it stays on the order's line, where an erasure finds it."""

    key = models.CharField(primary_key=True, max_length=16)
    line_id = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class Episode(models.Model):
    """What a conversation has added to its day, so that it can be taken back when its outcome changes."""

    chain_key = models.CharField(max_length=64)
    read_to = models.PositiveIntegerField()  # The position in that chain as far as which it was counted.
    owner = models.CharField(max_length=36)  # The id of a customer, or of a guest's visit.
    began_at = models.DateTimeField()
    last_message_at = models.DateTimeField()
    watched_until = models.DateTimeField()  # Until then, a new conversation of its owner's is a coming back.
    open_until = models.DateTimeField(null=True)  # When silence alone will change how it counts.
    outcome = models.CharField(max_length=16, choices=Outcome)
    topic = models.CharField(max_length=16, default="")
    is_resolved_alone = models.BooleanField(default=False)
    figures = models.JSONField()  # The others that count in the totals, and under its topic.
    agents_figures = models.JSONField(default=list)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["chain_key"], name="episodes_by_chain"),
            models.Index(fields=["owner", "began_at"], name="episodes_by_owner"),
            models.Index(
                fields=["open_until"], condition=models.Q(open_until__isnull=False), name="open_episodes"
            ),
        ]

    def __str__(self) -> str:
        return self.chain_key


class Setback(models.Model):
    """Where an episode failed. It is made afresh with that episode."""

    class Cause(models.TextChoices):
        DEAD_END = "dead_end", _("Dead end")
        NOT_SOLVED = "not_solved", _("“Not solved”")
        NOT_ANSWERED = "not_answered", _("“This did not answer”")

    chain_key = models.CharField(max_length=64)
    at = models.DateTimeField()
    cause = models.CharField(max_length=16, choices=Cause)
    miss = models.CharField(max_length=16, choices=Miss, blank=True)
    topic = models.CharField(max_length=16, choices=Topic)
    position = models.PositiveIntegerField()  # Of the reply that failed.
    reply_id = (
        models.BigIntegerField()
    )  # The words stay in these entries' payloads, where erasure finds them.
    question_id = models.BigIntegerField()
    has_request = models.BooleanField()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["chain_key"], name="setbacks_by_chain"),
            models.Index(fields=["at", "id"], name="latest_setbacks"),
            models.Index(fields=["cause", "at", "id"], name="setbacks_by_cause"),
            models.Index(fields=["topic", "at", "id"], name="setbacks_by_topic"),
            models.Index(fields=["topic", "cause", "at", "id"], name="setbacks_by_topic_and_cause"),
        ]

    def __str__(self) -> str:
        return self.chain_key


class Gist(models.Model):
    """What was made of a conversation's words. A recount keeps it, since they may have been erased."""

    chain_key = models.CharField(primary_key=True, max_length=64)
    signs = models.JSONField(default=dict)  # By position, as in `dashboard/signs.py`.
    matters = models.JSONField(default=dict)  # Each episode's `Matter`, by its first position.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.chain_key


class Bookmark(models.Model):
    """How far the log has been counted. There is one row, and whoever counts holds its lock."""

    recipe = models.CharField(max_length=100)  # The way of counting, and the time zone.
    entry_id = models.BigIntegerField(default=0)
    holes = models.JSONField(default=list)  # Ids below that one which may yet commit.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.entry_id)
