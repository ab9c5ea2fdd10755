from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_secrets_and_sides"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="fault",
            field=models.TextField(blank=True, help_text="Where a move last met a bug."),
        ),
        migrations.AddField(
            model_name="game",
            name="stopped_at",
            field=models.FloatField(
                help_text="By `clock()`, when its rules went missing.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("fault__gt", "")), fields=["status"], name="faulty_games"
            ),
        ),
    ]
