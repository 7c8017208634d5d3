from typing import Any

import assistant.models.knowledge
import django.db.models.deletion
from django.core.management import CommandError
from django.db import DatabaseError, migrations, models

# SQLite drops a table's triggers when it rebuilds it: a migration that alters Passage must add these again.
SQLITE_KEYWORDS = [
    "CREATE VIRTUAL TABLE help_keywords USING fts5(terms, content='assistant_passage', content_rowid='id')",
    "CREATE TRIGGER help_keywords_add AFTER INSERT ON assistant_passage BEGIN "
    "INSERT INTO help_keywords(rowid, terms) VALUES (NEW.id, NEW.terms); END",
    "CREATE TRIGGER help_keywords_remove AFTER DELETE ON assistant_passage BEGIN "
    "INSERT INTO help_keywords(help_keywords, rowid, terms) VALUES ('delete', OLD.id, OLD.terms); END",
]
POSTGRESQL_KEYWORDS = [
    "ALTER TABLE assistant_passage ADD lexemes tsvector GENERATED ALWAYS AS (to_tsvector('simple', terms)) STORED",
    "CREATE INDEX help_keywords ON assistant_passage USING gin (lexemes)",
]


def add_pgvector(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        try:
            editor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            raise CommandError(
                "Comptoir needs pgvector 0.7 or later. Install it, run CREATE EXTENSION vector in this "
                f"database as a superuser, and migrate again. ({' '.join(str(error).split())})"
            ) from None


def add_keyword_index(apps: Any, editor: Any) -> None:
    for statement in POSTGRESQL_KEYWORDS if editor.connection.vendor == "postgresql" else SQLITE_KEYWORDS:
        editor.execute(statement)


def drop_keyword_index(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute("DROP TABLE help_keywords")


class Migration(migrations.Migration):

    dependencies = [
        ('assistant', '0001_initial'),
    ]

    operations = [
        migrations.RunPython(add_pgvector, migrations.RunPython.noop),
        migrations.AlterField(
            model_name='entry',
            name='event',
            field=models.CharField(choices=[('message.received', 'Customer message'), ('staff.replied', 'Staff message'), ('turn.started', 'Turn started'), ('model.replied', 'Model call'), ('model.failed', 'Model call failed'), ('model.checked', 'Model tried'), ('context.summarised', 'Old turns summarised'), ('tool.called', 'Tool call'), ('conversation.handed_off', 'Handed to staff'), ('conversation.handed_back', 'Handed back to the assistant'), ('request.proposed', 'Request proposed'), ('request.shown', 'Request shown again'), ('request.confirmed', 'Request confirmed and carried out'), ('request.escalated', 'Request confirmed and sent to staff'), ('request.approved', 'Request approved'), ('request.reduced', 'Request reduced'), ('request.refused', 'Request refused'), ('request.cancelled', 'Request cancelled'), ('request.expired', 'Request expired'), ('request.followed_up', "Customer told of their return's progress"), ('note.saved', 'Note saved'), ('note.corrected', 'Note corrected'), ('note.deleted', 'Note deleted'), ('order.created', 'Order created'), ('order.updated', 'Order updated'), ('import.started', 'Import started'), ('import.finished', 'Import finished'), ('import.failed', 'Import failed'), ('voucher.issued', 'Voucher issued'), ('voucher.received', 'Goods received'), ('settlement.begun', 'Settlement begun'), ('voucher.settled', 'Voucher settled'), ('voucher.cancelled', 'Voucher cancelled'), ('voucher.expired', 'Voucher expired'), ('voucher.reinstated', 'Expired voucher reinstated'), ('withdrawal.stated', 'Withdrawal stated'), ('withdrawal.linked', 'Withdrawal linked to an order'), ('withdrawal.handled', 'Withdrawal handled'), ('trial.started', 'Staff tried the chat as this customer'), ('mail.sent', 'Mail sent'), ('rules.changed', 'Settings changed'), ('article.saved', 'Help article saved'), ('article.deleted', 'Help article deleted'), ('gaps.closed', 'Unanswered questions closed'), ('connection.added', 'Connection added'), ('connection.changed', 'Connection changed'), ('connection.deleted', 'Connection deleted'), ('connection.checked', 'Connection tested'), ('connection.sync_requested', 'Sync requested'), ('connection.events_resent', 'Voucher events sent again'), ('access.changed', 'Staff access changed'), ('staff.signed_in', 'Staff signed in')], max_length=40, verbose_name='event'),
        ),
        migrations.CreateModel(
            name='Article',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200, verbose_name='id')),
                ('language', models.CharField(choices=[('en', 'English'), ('fr', 'Français')], max_length=2, verbose_name='language')),
                ('slug', models.SlugField(max_length=100, unique=True)),
                ('title', models.CharField(max_length=300, verbose_name='title')),
                ('body', models.TextField(verbose_name='text')),
                ('is_published', models.BooleanField(default=True, verbose_name='published')),
                ('changed_at', models.DateTimeField(verbose_name='updated')),
                ('indexed_at', models.DateTimeField()),
            ],
            options={
                'verbose_name': 'help article',
                'verbose_name_plural': 'help articles',
                'indexes': [models.Index(fields=['changed_at', 'indexed_at'], name='help_stamps')],
                'constraints': [models.UniqueConstraint(fields=('key', 'language'), name='one_article_per_key')],
            },
        ),
        migrations.CreateModel(
            name='Gap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('space', models.CharField(blank=True, max_length=24)),
                ('vector', assistant.models.knowledge.VectorField(null=True)),
                ('call', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='assistant.payload')),
            ],
            options={
                'verbose_name': 'unanswered question',
                'verbose_name_plural': 'unanswered questions',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('heading', models.TextField()),
                ('anchor', models.TextField()),
                ('text', models.TextField()),
                ('terms', models.TextField()),
                ('article', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='assistant.article')),
            ],
            options={
                'ordering': ['id'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('product', 'Product'), ('carrier', 'Carrier'), ('topic', 'Topic'), ('article', 'Article')], max_length=8)),
                ('name', models.CharField(db_index=True, max_length=200)),
                ('mentions', models.PositiveIntegerField()),
                ('passage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='links', to='assistant.passage')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Embedding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('space', models.CharField(max_length=24)),
                ('kind', models.CharField(choices=[('heading', 'Heading'), ('text', 'Text'), ('on_topic', 'On Topic'), ('off_topic', 'Off Topic')], max_length=16)),
                ('vector', assistant.models.knowledge.VectorField()),
                ('tokens', models.BinaryField(null=True)),
                ('passage', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='embeddings', to='assistant.passage')),
            ],
            options={
                'indexes': [models.Index(fields=['space', 'passage'], name='help_vectors')],
                'default_permissions': (),
            },
        ),
        migrations.RunPython(add_keyword_index, drop_keyword_index),
    ]
