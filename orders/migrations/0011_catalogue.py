from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

# SQLite drops a table's triggers when it rebuilds it: a migration that alters Product must add these again.
_ADD = "INSERT INTO product_keywords(rowid, keywords) VALUES (NEW.id, NEW.keywords);"
_REMOVE = "INSERT INTO product_keywords(product_keywords, rowid, keywords) VALUES ('delete', OLD.id, OLD.keywords);"
SQLITE_KEYWORDS = [
    "CREATE VIRTUAL TABLE product_keywords USING fts5(keywords, content='orders_product', content_rowid='id', "
    "detail=none, columnsize=0, tokenize=\"ascii tokenchars '.'\")",
    "INSERT INTO product_keywords(product_keywords) VALUES ('rebuild')",
    f"CREATE TRIGGER product_keywords_add AFTER INSERT ON orders_product BEGIN {_ADD} END",
    f"CREATE TRIGGER product_keywords_remove AFTER DELETE ON orders_product BEGIN {_REMOVE} END",
    f"CREATE TRIGGER product_keywords_change AFTER UPDATE OF keywords ON orders_product BEGIN {_REMOVE} {_ADD} END",
]
POSTGRESQL_KEYWORDS = [
    "CREATE INDEX product_keywords ON orders_product USING gin (string_to_array(keywords, ' ')) WITH (fastupdate = off)",
]


def add_keyword_index(apps: Any, editor: Any) -> None:
    for statement in POSTGRESQL_KEYWORDS if editor.connection.vendor == "postgresql" else SQLITE_KEYWORDS:
        editor.execute(statement)


def drop_keyword_index(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "sqlite":
        for name in ("add", "remove", "change"):
            editor.execute(f"DROP TRIGGER product_keywords_{name}")
        editor.execute("DROP TABLE product_keywords")


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0010_exchanges'),
    ]

    operations = [
        migrations.CreateModel(
            name='Keyword',
            fields=[
                ('token', models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.AddField(
            model_name='product',
            name='is_synced',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='product',
            name='keywords',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='product',
            name='price_ceiling',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='product',
            name='price_floor',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='product',
            name='tags',
            field=models.CharField(blank=True, max_length=1000, verbose_name='tags'),
        ),
        migrations.AddField(
            model_name='variant',
            name='is_on_sale',
            field=models.BooleanField(default=True, verbose_name='on sale'),
        ),
        migrations.AddField(
            model_name='variant',
            name='is_unlimited',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='variant',
            name='shop_sku',
            field=models.CharField(blank=True, db_index=True, max_length=100),
        ),
        migrations.AlterField(
            model_name='variant',
            name='shop_id',
            field=models.CharField(blank=True, db_index=True, max_length=100),
        ),
        migrations.AlterField(
            model_name='variant',
            name='sku',
            field=models.CharField(max_length=100, verbose_name='SKU'),
        ),
        migrations.CreateModel(
            name='ProductSync',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('epoch', models.PositiveIntegerField(default=0)),
                ('cursor', models.JSONField(default=dict)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('connection', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='product_sync', to='orders.connection')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.RunPython(add_keyword_index, drop_keyword_index),
    ]
