from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_reset_mail_to_outbox"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="notified_since",
            field=models.DateTimeField(
                editable=False,
                help_text="Since when they are told of things while away.",
                null=True,
            ),
        ),
    ]
