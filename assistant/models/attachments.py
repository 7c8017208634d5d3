import uuid

from django.db import models

from assistant.models.conversations import Conversation
from assistant.models.log import Payload


class Attachment(models.Model):
    """The bytes of a photo or a PDF. They are in the database, which is all that machines share."""

    class Kind(models.TextChoices):
        PHOTO = "photo"
        PDF = "pdf"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="attachments")
    # It holds the file's name and text. Erasing it erases the file too.
    payload = models.OneToOneField(Payload, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    is_from_staff = models.BooleanField(default=False, db_default=False)  # So no evidence of the customer's.
    is_taken_back = models.BooleanField(default=False, db_default=False)  # Only staff can still open it.
    thumbnail = models.BinaryField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)
