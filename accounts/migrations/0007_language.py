from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_known_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(
                editable=False,
                help_text="Without one, the browser's is used.",
                max_length=35,
                null=True,
            ),
        ),
    ]
