from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('orders', '0007_paid_elsewhere'),
    ]

    operations = [
        migrations.AlterField(
            model_name='connection',
            name='platform',
            field=models.CharField(default='other', max_length=16),
        ),
        migrations.AlterField(
            model_name='voucherline',
            name='issued_unit_price_cents',
            field=models.PositiveBigIntegerField(),
        ),
    ]
