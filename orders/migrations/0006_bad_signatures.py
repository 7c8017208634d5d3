from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("orders", "0005_what_was_known"),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="bad_signatures",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="connection",
            name="last_bad_signature_at",
            field=models.DateTimeField(null=True),
        ),
    ]
