"""What /api/docs fills in for the notification routes."""

from accounts.examples import CLAIMING, FROM_LETTER, MAILED_TOKEN
from core.api.examples import example, examples

CHOICES = examples(
    example("Mail on", {"email": True}, "The account needs an address.", after=[CLAIMING]),
    example("Mail off", {"email": False}),
)
CONFIRM_MAIL = examples(
    example(
        "From the link",
        {"token": MAILED_TOKEN},
        FROM_LETTER,
        after=[CLAIMING, "PATCH /api/v1/me/notifications"],
    )
)
SUBSCRIBE = examples(
    example(
        "A browser",
        {
            "endpoint": "<browser's endpoint>",
            "keys": {"p256dh": "<browser's p256dh>", "auth": "<browser's auth>"},
        },
        "Only a browser can make these. Send the JSON of what `pushManager.subscribe()` gives for "
        "the `push_key` of `GET /api/v1/me/notifications`.",
    )
)
NEW_WEBHOOK = examples(
    example(
        "Turns and invites",
        {"url": "<receiver's address>", "events": ["invite", "your_turn"]},
        "Guests have no webhooks. Give an https address of your own.",
        after=[CLAIMING],
    )
)
