from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("outbound", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="own",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its fate is for its owner to see, not the staff.",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["receiver", "channel", "id"], name="delivery_receiver"),
        ),
    ]
