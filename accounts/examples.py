"""What /api/docs fills in for the account routes."""

from core.api.examples import example, examples

CLAIMING = "POST /api/v1/me/claim"
PASSWORD, NEW_PASSWORD, EMAIL = "choose your own phrase", "choose another phrase", "ben@example.org"
YOUR_OWN = (
    "A name can be taken only once, and anybody can read this password: "
    "on a server that others use, change both."
)
SOMEBODY = "<another user's name>"
FINDING = "`GET /api/v1/users` lists names. On an empty server, register a second user."
GOOGLE_CODE = "<code from Google>"
FROM_GOOGLE = (
    "The server must be set up for Google, and your own page must ask Google for a code. "
    "The script of `/login_example.html` shows how."
)
MAILED_TOKEN = "<token from the letter>"
FROM_LETTER = "The token is the end of the link in the letter, after the `=`."

GUEST = examples(example("A guest", {"display_name": "Newcomer"}))
REGISTER = examples(example("A new account", {"username": "ana", "password": PASSWORD}, YOUR_OWN))
LOGIN = examples(
    example(
        "By password",
        {"username": "ana", "password": PASSWORD},
        after=["POST /api/v1/auth/register"],
    )
)
GOOGLE = examples(example("By Google", {"code": GOOGLE_CODE}, FROM_GOOGLE))
REFRESH = examples(
    example("A new pair", {"refresh": "<refresh>"}, after=["POST /api/v1/auth/guest"])
)
LOGOUT = examples(
    example("One session", {"refresh": "<refresh>"}, after=["POST /api/v1/auth/guest"]),
    example("Everywhere", {"everywhere": True}, "The token under **Authorize** dies too."),
)
CLAIM = examples(
    example(
        "Keep this guest",
        {"username": "ben", "password": PASSWORD, "email": EMAIL},
        f"{YOUR_OWN} To get mail, give your own address.",
    )
)
PROFILE = examples(example("A new display name", {"display_name": "Old hand"}))
CONFIRM = examples(example("With the password", {"password": PASSWORD}, after=[CLAIMING]))
PASSWORD_CHANGE = examples(
    example(
        "A new password", {"password": PASSWORD, "new_password": NEW_PASSWORD}, after=[CLAIMING]
    )
)
RESET_REQUEST = examples(example("Ask for a link", {"email": EMAIL}))
RESET = examples(
    example(
        "From the link",
        {"token": MAILED_TOKEN, "new_password": NEW_PASSWORD},
        FROM_LETTER,
        after=[CLAIMING, "POST /api/v1/auth/password-reset"],
    )
)
NAMED_USER = examples(example("By name", {"username": SOMEBODY}, FINDING))
NEW_TOKEN = examples(
    example(
        "A token that lasts",
        {"name": "Trying the API", "scopes": ["play"]},
        "Paste the answer's `token` under **Authorize**. It plays, but cannot change the account.",
        after=[CLAIMING],
    )
)
