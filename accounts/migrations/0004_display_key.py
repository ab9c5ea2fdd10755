from typing import Any

from django.db import migrations, models

from accounts import names


def fold_names(apps: Any, editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    for user in users.only("username", "username_key", "display_name", "deleted_at").iterator():
        changes = {}
        if user.display_name and names.is_blank(user.display_name):
            changes["display_name"] = ""
        elif user.display_name and not user.deleted_at:
            changes["display_key"] = names.fold(user.display_name)
        # No form ever let an invisible character into a username, but a script could.
        if names.fold(user.username) != user.username_key:
            name, number = user.username, 1
            while users.filter(username_key=names.fold(name)).exclude(pk=user.pk).exists():
                number += 1
                name = f"{user.username[:32]}-{number}"
            if name != user.username:
                print(f"{user.username!r} looks like another user, and is now {name!r}.")
            changes |= {"username": name, "username_key": names.fold(name)}
        if changes:
            users.filter(pk=user.pk).update(**changes)
    borrowed = users.filter(display_key__in=users.values("username_key"))
    borrowed.exclude(display_key=models.F("username_key")).update(has_namesake=True)
    # PostgreSQL builds no index while checks on the table's rows are pending.
    if editor.connection.vendor == "postgresql":
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_notified_since"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="display_key",
            field=models.TextField(db_default="", db_index=True, default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="has_namesake",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="The display name is another user's username.",
            ),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]
