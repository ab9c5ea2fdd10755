from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("invites", "0002_fair_results"),
    ]

    operations = [
        migrations.AddField(
            model_name="inviteseat",
            name="seated_at",
            field=models.DateTimeField(
                help_text="When the user accepted. Empty for the host, who sat down first.",
                null=True,
            ),
        ),
    ]
