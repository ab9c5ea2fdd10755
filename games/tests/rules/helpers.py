from games.rules import Chance

SECRET = bytes(range(32)).hex()
LUCK = {"secret": SECRET, "nonces": ["alpha", ""]}
CHANCE = Chance(**LUCK)


def ranks(match):
    return [placing.rank for placing in match.placings]
