from uuid import UUID


def as_uuid(key: str) -> UUID:
    """Parses an id. One that is malformed becomes the nil UUID, which matches no row."""
    try:
        return UUID(key)
    except ValueError:
        return UUID(int=0)
