from uuid import UUID


def as_uuid(key: str) -> UUID:
    """These formats' ids are opaque strings, so one that is no UUID simply names nothing."""
    try:
        return UUID(key)
    except ValueError:
        return UUID(int=0)
