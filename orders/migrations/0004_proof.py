import django.db.models.deletion
import orders.models.vouchers
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0003_search'),
    ]

    operations = [
        migrations.CreateModel(
            name='ColumnMapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=64)),
                ('headers_digest', models.CharField(max_length=64)),
                ('columns', models.JSONField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='CreditUse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=32)),
                ('cents', models.PositiveBigIntegerField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Remainder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spent_code', models.CharField(db_index=True, max_length=32)),
                ('spent_cents', models.PositiveBigIntegerField()),
                ('code', models.CharField(default=orders.models.vouchers.new_credit_code, max_length=32, unique=True)),
                ('cents', models.PositiveBigIntegerField()),
                ('made_at', models.DateTimeField(db_index=True, null=True)),
            ],
            options={
                'ordering': ['id'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='StatusMapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=64, unique=True)),
                ('statuses', models.JSONField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.AddField(
            model_name='connection',
            name='bad_signatures',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='connection',
            name='last_bad_signature_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='line',
            name='is_worth_known',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='line',
            name='options',
            field=models.CharField(blank=True, max_length=500, verbose_name='options'),
        ),
        migrations.AddField(
            model_name='line',
            name='paid_quantity',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='line',
            name='returning_quantity',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='line',
            name='shipped_quantity',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='line',
            name='shop_id',
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name='order',
            name='credit_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='order',
            name='flaws',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='order',
            name='gift_card_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='order',
            name='is_in_transit',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='order',
            name='knows_refunds',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='order',
            name='named_refunds',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='order',
            name='shop_total_cents',
            field=models.PositiveBigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='order',
            name='unpaid_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='voucher',
            name='credit_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='voucher',
            name='lost_delivery_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='voucherline',
            name='refunded_cents',
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='voucherline',
            name='unshipped_quantity',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(condition=models.Q(('flaws__isnull', False)), fields=['source'], name='doubtful_orders'),
        ),
        migrations.AddIndex(
            model_name='voucher',
            index=models.Index(condition=models.Q(('credit_code', ''), _negated=True), fields=['credit_code'], name='credit_codes'),
        ),
        migrations.AddConstraint(
            model_name='columnmapping',
            constraint=models.UniqueConstraint(fields=('source', 'headers_digest'), name='one_mapping_per_header_row'),
        ),
        migrations.AddField(
            model_name='credituse',
            name='order',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='credit_uses', to='orders.order'),
        ),
        migrations.AddField(
            model_name='remainder',
            name='order',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='orders.order'),
        ),
        migrations.AddField(
            model_name='remainder',
            name='voucher',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='remainders', to='orders.voucher'),
        ),
        migrations.AddConstraint(
            model_name='credituse',
            constraint=models.UniqueConstraint(fields=('code', 'order'), name='one_use_per_order'),
        ),
    ]
