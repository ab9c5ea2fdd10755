"""Games and entries as `/api/v1` shows them. Plain functions, because every move passes here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any
from uuid import UUID

import orjson
from django.templatetags.static import static

from accounts.models import User
from accounts.serializers import present_user
from core.api.codec import dumps
from core.api.streamed import STILL_WORKING, Spool, whole
from games.api.how_to_play import how_to_play
from games.bots import roster
from games.bots.analysis import SeatReport
from games.models import Entry, Game
from games.ranking import present_ranking
from games.rules import record, registry, wire
from games.rules.engine import Hidden, Match
from games.rules.interface import AnyGame
from games.rules.wire import Json
from games.services.playing import Played
from games.services.reading import log_of, players_in
from games.services.starting import is_open

POINTS_KEPT = 500


def present_games(games: Sequence[Game], viewer: User | None) -> list[Json]:
    players = players_in(games, viewer)
    return [_game(game, game.seat_of(viewer), players) for game in games]


def present_game(game: Game, viewer: User | None) -> Json:
    return present_games([game], viewer)[0]


def render_played(played: Played, mover: UUID) -> bytes:
    """The answer to a move."""
    game, entry = played
    shown = orjson.Fragment(render_game(game, game.seat_of(mover)))
    return dumps({"game": shown, "entry": present_entry(entry, entry.seat)})


def render_game(game: Game, seat: int | None) -> bytes:
    """Built once for each seat, and once for all spectators. `game.players` must be loaded."""
    if seat not in game.rendered:
        game.rendered[seat] = dumps(_game(game, seat, game.players))
    shown: bytes = game.rendered[seat]
    return shown


def present_entry(entry: Entry, seat: int | None, *, opened: bool = False) -> Json:
    if opened:
        return _entry(entry, entry.events)
    shown = _entry(entry, wire.visible(entry.events, seat))
    if entry.audience is not None and seat not in entry.audience:
        shown["action"] = wire.dump(Hidden())
    return shown


def present_entries(entries: Iterable[Entry], game: Game, viewer: User | None) -> Iterator[Json]:
    seat, opened = game.seat_of(viewer), game.log_is_open
    return (present_entry(entry, seat, opened=opened) for entry in entries)


def present_record(game: Game) -> Json:
    return dict(whole(lazy_record(game)))


def lazy_record(game: Game) -> Json:
    """Every action and event is here, secret ones too: the revealed secret shows them anyway."""
    return {
        "format": record.FORMAT,
        "id": game.pk,
        "kind": game.kind,
        "rules_version": game.rules_version,
        "options": game.shown_options,
        "seats": _seats(game, players_in([game])),
        "fairness": present_fairness(game),
        "log": (_entry(entry, entry.events) for entry in log_of(game)),
    }


def present_analysis(game: Game, reports: Sequence[SeatReport]) -> Json:
    return {"unit": roster.bots_of(game.kind).unit, "seats": [_report(r) for r in reports]}


def lazy_analysis(game: Game, steps: Iterator[list[SeatReport]]) -> Json:
    return present_analysis(game, []) | {"seats": _reports(steps)}


def _reports(steps: Iterator[list[SeatReport]]) -> Iterator[object]:
    """No seat's lists are complete before the last entry, so long ones wait in temporary files."""
    with ExitStack() as files:
        spools: dict[tuple[int, str], Spool] = defaultdict(lambda: files.enter_context(Spool()))

        def spooled(report: SeatReport) -> Json:
            shown, seat = _report(report), report.seat
            return shown | {k: spools[seat, k].add(shown[k]) for k in ("course", "decisions")}

        for reports in steps:
            for report in reports:
                if len(report.course) > POINTS_KEPT:
                    spooled(report.split_off())
            yield STILL_WORKING
        yield from map(spooled, reports)


def _report(report: SeatReport) -> Json:
    return {
        "seat": report.seat,
        "expected": report.expected,
        "luck": report.luck,
        "loss": report.loss,
        "others_luck": report.others_luck,
        "others_loss": report.others_loss,
        "ending": report.ending,
        "result": report.result,
        "course": [point._asdict() for point in report.course],
        "decisions": [
            {"seq": d.seq, "chosen": wire.dump(d.chosen), "best": wire.dump(d.best), "loss": d.loss}
            for d in report.decisions
        ],
    }


def present_rules(rules: AnyGame) -> Json:
    return {
        "kind": rules.kind,
        "name": rules.name,
        "summary": rules.summary,
        "rules_version": rules.version,
        "min_seats": rules.seats[0],
        "max_seats": rules.seats[-1],
        "options_schema": wire.json_schema(rules.options),
        "actions_schema": wire.json_schema(*rules.actions),
        "open": is_open(rules),
        "high_scores": rules.high_scores,
        "bot_levels": roster.levels_of(rules.kind),
        "board": _board_file(rules.kind, "board.js"),
        "styles": _board_file(rules.kind, "board.css"),
        "how_to_play": how_to_play(rules.kind),
    }


def _board_file(kind: str, name: str) -> str | None:
    """The URL of a file of the game's board, if it has that file."""
    return static(f"games/{kind}/{name}") if registry.file_of(kind, f"static/{name}") else None


def _game(game: Game, seat: int | None, players: Mapping[UUID, User]) -> Json:
    return {
        "id": game.pk,
        "kind": game.kind,
        "options": game.shown_options,
        "status": game.status,
        "end_reason": game.end_reason,
        **present_ranking(game.unranked_reason),
        "public": game.public,
        "seq": game.seq,
        "invite": game.invite_key,
        "tournament": game.tournament_key,
        "turn_seconds": game.turn_seconds,
        "created_at": game.created_at,
        "updated_at": game.updated_at,
        "seats": _seats(game, players),
        "you": None if seat is None else _you(game, seat),
        "available": game.available,
        "state": wire.dump(game.match.view(seat)) if game.available else {},
        "fairness": present_fairness(game),
    }


def _you(game: Game, seat: int) -> Json:
    actions = list(map(wire.dump, game.match.legal_actions(seat))) if game.available else []
    return {"seat": seat, "moves": game.moves_by(seat), "legal_actions": actions}


def _seats(game: Game, players: Mapping[UUID, User]) -> list[Json]:
    standings = _standings(game.match) if game.available else _stored_standings(game)
    return [
        {
            "seat": seat,
            "user": present_user(players[place.user]) if place.user else None,
            "bot": place.bot,
            "awaiting": place.since is not None,
            "deadline": game.deadline_of(seat),
            **standings[seat],
        }
        for seat, place in enumerate(game.places)
    ]


def _standings(match: Match) -> list[Json]:
    placings = match.placings
    return [
        {
            "side": side,
            "out": seat not in match.still_in,
            "rank": placings[seat].rank if placings else None,
            "score": placings[seat].score if placings else None,
            "won": match.has_won(seat) if placings else None,
        }
        for seat, side in enumerate(match.sides)
    ]


def _stored_standings(game: Game) -> list[Json]:
    """What can be said without the rules."""
    sides, left = game.stored_match.get("teams"), game.stored_match["left"]
    lost = game.over and game.log.get(seq=game.seq).events[-1].get("lost")
    return [
        {
            "side": sides[seat.index] if sides else seat.index,
            "out": any(seat.index in group for group in left),
            "rank": seat.rank,
            "score": seat.score,
            "won": seat.rank == 1 and not lost if seat.rank else None,
        }
        for seat in game.seats.order_by("index")
    ]


def present_fairness(game: Game) -> Json:
    nonces = [place.nonce for place in game.places]
    return {"commitment": game.commitment, "nonces": nonces, "secret": game.revealed_secret}


def _entry(entry: Entry, events: list[Any]) -> Json:
    return {
        "seq": entry.seq,
        "seat": entry.seat,
        "action": entry.action,
        "events": events,
        "at": entry.at,
    }
