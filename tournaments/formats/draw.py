"""The draw, which takes the place of the order of joining. This is a public format."""

from collections.abc import Sequence

from games.rules.chance import Chance


def draw_order(secret: str, nonces: Sequence[str], latecomers: int = 0) -> list[int]:
    """For each place in the draw, its player's place in the order of joining. Both count from 0.

    `nonces` are of those who had joined at the start. Latecomers follow, as they joined.
    """
    drawn = Chance(secret, nonces).draw("order").shuffled(range(len(nonces)))
    return [*drawn, *range(len(nonces), len(nonces) + latecomers)]
