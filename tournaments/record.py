"""Checks that a tournament's draw, seats, dice and points follow from its one secret.

It needs no database. The format is public, and is described in docs/tournament-records.md.
"""

import hmac
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from games.rules.chance import NONCE_PATTERN, commitment_to
from games.rules.engine import Match
from games.rules.record import Fairness, Hex32, Tampered, Unreadable
from tournaments import formats
from tournaments.formats.matches import EXTRA_GAMES

UNREADABLE = "This is not a tournament record that can be checked"

Points = list[Annotated[float, Meta(ge=0, le=1)]]


class Seal(msgspec.Struct):
    commitment: Hex32
    secret: Hex32


class Terms(msgspec.Struct):
    format: str
    round: int
    fairness: Seal
    status: str = "finished"
    games: Annotated[int, Meta(ge=1, le=formats.MAX_GAMES)] = 1
    table_size: Annotated[int, Meta(ge=2)] = 2


class Player(msgspec.Struct):
    nonce: Annotated[str, Meta(pattern=NONCE_PATTERN)]
    draw: int | None = None
    late: bool = False


class Outcome(msgspec.Struct):
    """One game. Here and in a pairing, a player is their place in the order of joining."""

    game: str | None
    players: formats.Table
    fairness: Fairness | None
    points: Points
    timed_out: formats.Table = ()
    voided: bool = False
    fingerprint: str | None = None


class Pairing(msgspec.Struct):
    round: int
    table: int
    players: Annotated[formats.Table, Meta(min_length=1)]
    points: Points
    absent: formats.Table = ()
    outcomes: list[Outcome] = []
    # Format 1 has these in place of `outcomes`.
    game: str | None = None
    fairness: Fairness | None = None
    fingerprint: str | None = None

    def __str__(self) -> str:
        return f"round {self.round}, table {self.table}"


class Record(msgspec.Struct):
    format: Literal[1, 2]
    tournament: Terms
    players: Annotated[list[Player], Meta(max_length=formats.MAX_PLAYERS)]
    pairings: list[Pairing]


def secret_of_game(secret: str, round: int, table: int, game: int = 1) -> str:
    label = f"{round}/{table}" if game == 1 else f"{round}/{table}/{game}"
    return hmac.digest(bytes.fromhex(secret), label.encode(), "sha256").hex()


def points_of(match: Match) -> list[float]:
    """A finished game's points, by seat. If nobody won, nobody scores."""
    seats = range(len(match.sides))
    if not any(match.has_won(seat) for seat in seats):
        return [0.0 for _ in seats]
    return [float(share) for share in formats.shares([each.rank for each in match.placings])]


def verify(document: object) -> Record:
    """The record, if all of it follows. Its games are then in `outcomes`, whatever its format."""
    record, format = _read(document)
    terms = record.tournament
    if commitment_to(terms.fairness.secret) != terms.fairness.commitment.lower():
        raise Tampered("The tournament's secret does not match its commitment.")
    rounds = [list(group) for _, group in groupby(record.pairings, lambda p: p.round)]
    if len(rounds) != terms.round or any(own[0].round != n for n, own in enumerate(rounds, 1)):
        raise Tampered(f"The pairings are not those of rounds 1 to {terms.round}.")
    if not rounds:
        return record
    draw = _check_draw(record, format) if record.format > 1 else range(len(record.players))
    if len(record.players) < 2 or terms.round > format.round_count(len(draw), terms.round):
        raise Tampered(f"The players cannot have had {terms.round} rounds.")
    earlier: list[formats.Pairing] = []
    for pairings in rounds:
        _check_tables(record, format, draw, pairings, earlier)
        for pairing in pairings:
            _check_games(record, format, pairing)
            earlier.append(drawn := _by_draw(pairing, draw))
            # Format 1 does not say who forfeited, so only its games' own records can check points.
            absent = [draw[player] for player in pairing.absent]
            if record.format > 1 and not _points_follow(terms, format, drawn, absent):
                raise Tampered(f"The points of {pairing} do not follow from its games.")
    return record


def _read(document: object) -> tuple[Record, formats.Format]:
    try:
        record = msgspec.convert(document, Record)
    except msgspec.ValidationError as error:
        raise Unreadable(f"{UNREADABLE}: {error}") from None
    terms = record.tournament
    known = formats.FORMATS if record.format > 1 else formats.LEGACY_FORMATS
    if terms.format not in known:
        raise Unreadable(f"{UNREADABLE}: there is no format {terms.format!r}.")
    if record.format == 1:
        for p in record.pairings:
            only = Outcome(p.game, p.players, p.fairness, p.points, fingerprint=p.fingerprint)
            p.outcomes, p.absent = [only] if p.game or p.fairness else [], ()
    # A record does not say how many the game can seat. With none, a table that has lost a player
    # may go unplayed.
    return record, known[terms.format](terms.games, terms.table_size, seatable=())


def _check_draw(record: Record, format: formats.Format) -> Sequence[int]:
    """Gives each player's place in the draw, from 0, in the order of joining."""
    players = record.players
    nonces = [player.nonce for player in players if not player.late]
    order = formats.draw_order(
        record.tournament.fairness.secret, nonces, len(players) - len(nonces)
    )
    draw = sorted(range(len(order)), key=order.__getitem__)
    if [player.draw for player in players] != [place + 1 for place in draw]:
        raise Tampered("The draw does not follow from the secret and the nonces.")
    # Or the server could change the draw, by choosing whose nonces to leave out of it.
    began = {n for pairing in record.pairings if pairing.round == 1 for n in pairing.players}
    on_time = len(nonces) if format.takes_latecomers(1, formats.MAX_PLAYERS) else len(players)
    if any(p.late != (n >= on_time) or p.late == (n in began) for n, p in enumerate(players)):
        raise Tampered("The latecomers are not those who missed the start.")
    return draw


def _check_tables(
    record: Record,
    format: formats.Format,
    draw: Sequence[int],
    pairings: list[Pairing],
    earlier: list[formats.Pairing],
) -> None:
    round, seated = pairings[0].round, [n for pairing in pairings for n in pairing.players]
    if len(set(seated) & set(range(len(draw)))) != len(seated):
        raise Tampered(f"Round {round} seats somebody twice, or who never joined.")
    tables = [tuple(draw[n] for n in pairing.players) for pairing in pairings]
    if format.scheduled:
        right = format.tables([formats.Player()] * len(draw), earlier)
    else:
        right = format.seated([each for each in tables if len(each) <= format.table_size], earlier)
    if tables != right or any(pairing.table != n for n, pairing in enumerate(pairings, 1)):
        order = "the draw" if record.format > 1 else "the order of joining"
        raise Tampered(f"Round {round}'s seats and tables do not follow {order}.")


def _check_games(record: Record, format: formats.Format, pairing: Pairing) -> None:
    if not set(pairing.absent) <= set(pairing.players):
        raise Tampered(f"The points of {pairing} do not follow from its games.")
    for number, game in enumerate(pairing.outcomes, 1):
        seats = format.seats(pairing.players, number, set(pairing.absent) - set(game.players))
        secret = secret_of_game(
            record.tournament.fairness.secret, pairing.round, pairing.table, number
        )
        nonces = [record.players[player].nonce for player in seats]
        given = Fairness(commitment_to(secret), nonces, secret)
        if len(seats) < 2 or (game.players, game.fairness) != (seats, given):
            raise Tampered(
                f"The game of {pairing} does not have the seats, the secret and the nonces that "
                "the tournament gives it."
            )
        if len(game.points) != len(seats) or not set(game.timed_out) <= set(seats):
            raise Tampered(f"The points of {pairing} do not follow from its games.")


def _by_draw(pairing: Pairing, draw: Sequence[int]) -> formats.Pairing:
    def drawn(players: formats.Table) -> formats.Table:
        return tuple(draw[player] for player in players)

    outcomes = [
        formats.Outcome(drawn(g.players), formats.exact(g.points), drawn(g.timed_out), g.voided)
        for g in pairing.outcomes
    ]
    points = formats.exact(pairing.points)
    return formats.Pairing(pairing.round, drawn(pairing.players), points, outcomes)


def _points_follow(
    terms: Terms, format: formats.Format, pairing: formats.Pairing, absent: list[int]
) -> bool:
    """Whether the points are what the games give, and the games as many as the pairing needed."""
    round, table, points, games = pairing
    voided = any(game.voided for game in games)
    cut_short = terms.status == "cancelled" and round == terms.round
    most = format.games + EXTRA_GAMES * format.eliminates if len(table) == 2 else 1
    if len(games) > most or (len(table) > 2 and not (games or absent or cut_short)):
        return False
    needless = (format.points(table, games[:before]) for before in range(1, len(games)))
    if not voided and any(needless):
        return False
    if cut_short and points == (Fraction(0),) * len(table):
        return True
    if voided and format.eliminates:
        # Whoever had gone on stays in, and the record no longer shows why they did.
        return sorted(points or ()) == [Fraction(0), Fraction(1)]
    return points == format.points(table, games, absent, closed=voided or cut_short)
