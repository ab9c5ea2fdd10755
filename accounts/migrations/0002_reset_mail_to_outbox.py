from typing import Any

from django.db import migrations


def move_to_outbox(apps: Any, schema_editor: Any) -> None:
    for mail in apps.get_model("accounts.ResetMail").objects.all():
        apps.get_model("outbound.Delivery").objects.create(
            channel="mail",
            key=str(mail.user_id),
            receiver=str(mail.user_id),
            due_at=mail.due_at,
            attempts=mail.attempts,
        )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("outbound", "0001_initial")]

    operations = [migrations.RunPython(move_to_outbox), migrations.DeleteModel("ResetMail")]
