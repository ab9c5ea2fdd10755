"""Tournaments on paper: written out as a crosstable, or played at random."""

from fractions import Fraction

from tournaments.formats import Outcome, Pairing, Player, exact, shares

RESULTS = {"+": (1, 0), "=": (0.5, 0.5), "-": (0, 1), "v": (0, 0)}


def game(result, players=(0, 1), late=()):
    """A game that seat 0 won (+), tied (=) or lost (-), or that was voided (v)."""
    return Outcome(players, exact(RESULTS[result]), late, voided=result == "v")


def history(*rounds, first=0):
    """Rounds such as "0+1 2=3 4": a win, a tie and a bye.

    "0>1" is a forfeit by 1, "0t1" a time-out by 1, "0?1" is undecided, and "4h" is half a bye.
    """
    return [
        _pairing(number, text, first)
        for number, tables in enumerate(rounds, 1)
        for text in tables.split()
    ]


def _pairing(number, text, first):
    sign = text.strip("0123456789")
    table = tuple(int(each) - first for each in text.replace(sign or " ", " ").split())
    if unplayed := {"": (1,), "h": (0.5,), ">": (1, 0)}.get(sign):
        return Pairing(number, table, exact(unplayed))
    if sign == "?":
        return Pairing(number, table)
    outcome = game("+", table, late=table[1:]) if sign == "t" else game(sign, table)
    return Pairing(number, table, outcome.points, [outcome])


def at_table(number, players, places):
    outcome = Outcome(players, shares(places))
    return Pairing(number, players, outcome.points, [outcome])


def field(count, **statuses):
    """That many players, as in `field(5, left=[2])`."""
    status_of = {player: status for status, players in statuses.items() for player in players}
    return [Player(status_of.get(player, "playing")) for player in range(count)]


def random_rounds(format, count, rng, rounds=None):
    """Plays with withdrawals, latecomers, time-outs and voids.

    For each round it gives the players and pairings before it, and its tables. Last come the
    final players and pairings, with None.
    """
    players, pairings = field(count), []
    rounds = rounds or format.round_count(count)
    for number in range(1, rounds + 1):
        if not (tables := format.tables(players, pairings)):
            break
        yield list(players), list(pairings), tables
        if rng.random() < 0.3:
            status = rng.choice(["left", "withdrawn", "removed", "banned"])
            players[rng.randrange(len(players))] = Player(status, moved=rng.random() < 0.7)
        absent = {n for n, player in enumerate(players) if player.status != "playing"}
        pairings += [_play(format, number, table, absent, rng) for table in tables]
        if format.takes_latecomers(number, rounds) and rng.random() < 0.3:
            players.append(Player())
    yield players, pairings, None


def _play(format, number, table, absent, rng):
    outcomes = []
    while (points := format.points(table, outcomes, absent)) is None:
        seats = format.seats(table, len(outcomes) + 1, absent)
        late = [player for player in seats if rng.random() < 0.1]
        won = shares([9 if player in late else rng.randrange(4) for player in seats])
        voided = rng.random() < 0.05
        if voided or len(late) == len(seats):
            won = (Fraction(0),) * len(seats)
        outcomes.append(Outcome(seats, won, late, voided))
    return Pairing(number, table, points, outcomes)
