from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("notifications", "0002_webhooks"), ("outbound", "0003_mailbox_and_pauses")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Mailbox")])
    ]
