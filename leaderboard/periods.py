from datetime import UTC, datetime

ALL_TIME = "all"
NAMES = (ALL_TIME, "month", "week")


def keys_at(moment: datetime) -> dict[str, str]:
    """The stored key of each period that holds this moment. Weeks are ISO: from Monday, in UTC."""
    moment = moment.astimezone(UTC)
    return {ALL_TIME: ALL_TIME, "month": f"{moment:%Y-%m}", "week": f"{moment:%G-W%V}"}
