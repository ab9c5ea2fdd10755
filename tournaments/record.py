"""Checks that a tournament's games got their dice from its one secret. It needs no database."""

import hmac
from itertools import groupby
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from games.rules.chance import commitment_to
from games.rules.engine import Match
from games.rules.record import Fairness, Hex32, Tampered, Unreadable
from tournaments import formats

FORMAT = 1


class Seal(msgspec.Struct):
    commitment: Hex32
    secret: Hex32


class Terms(msgspec.Struct):
    name: str
    format: Literal["round_robin", "swiss"]
    round: int
    fairness: Seal


class Player(msgspec.Struct):
    nonce: str


class Pairing(msgspec.Struct):
    round: int
    table: int
    players: Annotated[formats.Table, Meta(min_length=1, max_length=2)]
    game: str | None
    fairness: Fairness | None
    points: list[float] | None = None
    fingerprint: str | None = None


class Record(msgspec.Struct):
    format: Literal[1]
    tournament: Terms
    players: Annotated[list[Player], Meta(max_length=formats.SIZES[formats.SWISS][-1])]
    pairings: list[Pairing]


def secret_of_game(secret: str, round: int, table: int) -> str:
    return hmac.digest(bytes.fromhex(secret), f"{round}/{table}".encode(), "sha256").hex()


def points_of(match: Match) -> list[float]:
    won = [bool(match.has_won(seat)) for seat in range(2)]
    return [wins / (sum(won) or 1) for wins in won]


def verify(document: object) -> Record:
    try:
        record = msgspec.convert(document, Record)
    except msgspec.ValidationError as error:
        raise Unreadable(f"This is not a tournament record that can be checked: {error}") from None
    seal = record.tournament.fairness
    if commitment_to(seal.secret) != seal.commitment.lower():
        raise Tampered("The tournament's secret does not match its commitment.")
    rounds = [(key, list(group)) for key, group in groupby(record.pairings, lambda p: p.round)]
    if [key for key, _ in rounds] != list(range(1, len(rounds) + 1)) or len(
        rounds
    ) != record.tournament.round:
        raise Tampered(f"The pairings are not those of rounds 1 to {record.tournament.round}.")
    for number, pairings in rounds:
        _check_tables(record, number, pairings)
        for pairing in pairings:
            if pairing.game or pairing.fairness:
                _check_game(record, pairing)
    return record


def _check_tables(record: Record, round: int, pairings: list[Pairing]) -> None:
    tables, players = [pairing.players for pairing in pairings], range(len(record.players))
    seated = [player for table in tables for player in table]
    if len(set(seated) & set(players)) != len(seated):
        raise Tampered(f"Round {round} seats somebody twice, or who never joined.")
    is_swiss = record.tournament.format == formats.SWISS
    right = formats.in_order(tables) if is_swiss else formats.round_robin(players, round)
    if [(pairing.table, pairing.players) for pairing in pairings] != list(enumerate(right, 1)):
        raise Tampered(f"Round {round}'s seats and tables do not follow the order of joining.")


def _check_game(record: Record, pairing: Pairing) -> None:
    secret = secret_of_game(record.tournament.fairness.secret, pairing.round, pairing.table)
    nonces = [record.players[player].nonce for player in pairing.players]
    if pairing.fairness != Fairness(commitment_to(secret), nonces, secret):
        raise Tampered(
            f"The game of round {pairing.round}, table {pairing.table} does not have the secret "
            "and the nonces that the tournament gives it."
        )
