from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("assistant", "0019_plain_requests")]

    operations = [migrations.RenameModel("VoucherEvent", "ShopEvent")]
