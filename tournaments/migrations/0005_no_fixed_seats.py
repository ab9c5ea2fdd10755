from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_number_the_players")]

    operations = [
        migrations.RemoveIndex(
            model_name="pairing",
            name="undecided_pairings",
        ),
        migrations.RemoveField(
            model_name="pairing",
            name="decided",
        ),
        migrations.RemoveField(
            model_name="pairing",
            name="first",
        ),
        migrations.RemoveField(
            model_name="pairing",
            name="late",
        ),
        migrations.RemoveField(
            model_name="pairing",
            name="second",
        ),
    ]
