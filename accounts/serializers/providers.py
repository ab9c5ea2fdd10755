from accounts import google
from core.api.shapes import Shape


class ProviderShape(Shape):
    id: str
    name: str
    client_id: str


def present_providers() -> list[ProviderShape]:
    return [ProviderShape("google", "Google", google.client_id())] if google.client_id() else []
