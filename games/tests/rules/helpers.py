from games.rules import Chance
from games.rules.chance import Draw

SECRET = bytes(range(32)).hex()
CHANCE = Chance(SECRET, ["alpha", ""])


class Loaded(Chance, Draw):
    """Dice that come up as told."""

    def __init__(self, *faces):
        self.faces = faces

    def draw(self, label):
        return self

    def dice(self, how_many):
        return self.faces


def types(events):
    return [event["type"] for event in events]


def ranks(match):
    return [placing.rank for placing in match.placings]
