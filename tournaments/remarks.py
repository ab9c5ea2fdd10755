"""What the admin and the CSV say about a pairing, beside its points. Both are in English."""

from collections.abc import Container

from tournaments.models import Pairing


def remarks_on(pairing: Pairing, struck_out: Container[int | None]) -> list[str]:
    """Whatever keeps it from being an ordinary result. `struck_out` players count for nobody."""
    remarks = [] if pairing.status == Pairing.Status.PLAYED else [pairing.status]
    if pairing.status != Pairing.Status.VOIDED:
        games = enumerate(pairing.outcomes, 1)
        remarks += [f"game {number} voided" for number, game in games if game.voided]
    if pairing.by_draw:
        remarks.append("decided by the draw")
    if any(player in struck_out for player in pairing.players):
        remarks.append("not counted")
    return remarks
