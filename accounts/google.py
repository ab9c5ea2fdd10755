from accounts import providers


def client_id() -> str:
    """Google's client id, or an empty string if sign-in with Google is not set up."""
    google = providers.configured().get(providers.GOOGLE)
    return google.client_id if google else ""
