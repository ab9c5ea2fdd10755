from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0013_repeated_and_restored"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="spared",
            field=models.BooleanField(
                db_default=False, help_text="A no-show that is left out of the game's ratings."
            ),
        ),
    ]
