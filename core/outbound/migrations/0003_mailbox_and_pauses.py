from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("outbound", "0002_webhooks")]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="pauses_receiver",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its receiver asked for no calls before the next try.",
            ),
        ),
        # The table is made by the first migration of `notifications`, where the model began.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Mailbox",
                    fields=[
                        (
                            "digest",
                            models.CharField(
                                help_text="Of the address.",
                                max_length=64,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "letters",
                            models.JSONField(default=list, help_text="Their times, in seconds."),
                        ),
                        ("updated_at", models.DateTimeField(auto_now=True)),
                    ],
                    options={"db_table": "notifications_mailbox"},
                )
            ]
        ),
    ]
