from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="news_due",
            field=models.DateTimeField(
                help_text="When the worker next looks for what to tell players who are away.",
                null=True,
            ),
        ),
        # Nobody knows who has opened the games that exist, so none of them has a no-show.
        migrations.AddField(
            model_name="seat",
            name="seen",
            preserve_default=False,
            field=models.IntegerField(
                default=0,
                help_text="An entry that the user has been shown. Empty until they open the game.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("news_due__isnull", False)),
                fields=["news_due"],
                name="news_due",
            ),
        ),
    ]
