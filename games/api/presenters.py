"""Fills in the `shapes` of games and entries, as one viewer may see them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from uuid import UUID

from django.templatetags.static import static
from django.utils.translation import get_language
from msgspec import UNSET, Raw, to_builtins

from accounts.models import User
from accounts.serializers import present_user
from core.api.codec import dumps
from core.api.streamed import STILL_WORKING, Spool, whole
from games import translations
from games.api.how_to_play import how_to_play
from games.api.shapes import (
    AnalysisShape,
    CoursePointShape,
    DecisionShape,
    EntryShape,
    FairnessShape,
    GameShape,
    PlayedShape,
    RecordShape,
    RulesShape,
    SeatReportShape,
    SeatShape,
    YouShape,
)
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
"""How much of a seat's course an analysis holds in memory."""

Standing = tuple[int, bool, int | None, int | None, bool | None]
"""A seat's `side`, `out`, `rank`, `score` and `won`."""


def present_games(games: Sequence[Game], viewer: User | None) -> list[GameShape]:
    players = players_in(games, viewer)
    return [_game(game, game.seat_of(viewer), players, get_language()) for game in games]


def present_game(game: Game, viewer: User | None) -> GameShape:
    return present_games([game], viewer)[0]


def render_played(played: Played, mover: UUID, language: str) -> bytes:
    """The answer to a move."""
    game, entry = played
    shown = Raw(render_game(game, game.seat_of(mover), language))
    return dumps(PlayedShape(shown, present_entry(entry, entry.seat)))


def render_game(game: Game, seat: int | None, language: str) -> bytes:
    """The game's JSON, cached by viewer and language. `game.players` must be loaded."""
    if (seat, language) not in game.rendered:
        game.rendered[seat, language] = dumps(_game(game, seat, game.players, language))
    shown: bytes = game.rendered[seat, language]
    return shown


def present_entry(entry: Entry, seat: int | None, *, opened: bool = False) -> EntryShape:
    """An entry without what is secret from this seat. An `opened` log has no secrets."""
    hidden = not opened and entry.audience is not None and seat not in entry.audience
    return EntryShape(
        seq=entry.seq,
        seat=entry.seat,
        action=Hidden() if hidden else entry.action,
        events=entry.events if opened else wire.visible(entry.events, seat),
        at=entry.at,
    )


def present_entries(
    entries: Iterable[Entry], game: Game, viewer: User | None
) -> Iterator[EntryShape]:
    seat, opened = game.seat_of(viewer), game.log_is_open
    return (present_entry(entry, seat, opened=opened) for entry in entries)


def present_record(game: Game) -> Json:
    """The whole record, as plain JSON."""
    return dict(to_builtins(whole(lazy_record(game))))


def lazy_record(game: Game) -> RecordShape:
    """The record, to be streamed. It has the secret moves too, which the secret reveals anyway."""
    return RecordShape(
        format=record.FORMAT,
        id=game.pk,
        kind=game.kind,
        rules_version=game.rules_version,
        options=game.shown_options,
        seats=_seats(game, players_in([game])),
        fairness=present_fairness(game),
        log=(present_entry(entry, None, opened=True) for entry in log_of(game)),
        fingerprint=game.fingerprint or UNSET,
    )


def present_analysis(game: Game, reports: Sequence[SeatReport]) -> AnalysisShape:
    return AnalysisShape(
        roster.bots_of(game.kind, game.rules_version).unit, [_report(r) for r in reports]
    )


def lazy_analysis(game: Game, steps: Iterator[list[SeatReport]]) -> Json:
    """The same analysis, to be streamed while it is worked out."""
    return present_analysis(game, []) | {"seats": _reports(steps)}


def _reports(steps: Iterator[list[SeatReport]]) -> Iterator[object]:
    """Each seat's report. None is complete before the last entry, so long lists wait in files."""
    with ExitStack() as files:
        spools: dict[tuple[int, str], Spool] = defaultdict(lambda: files.enter_context(Spool()))

        def spooled(report: SeatReport) -> Json:
            shown = _report(report)
            return shown | {
                "course": spools[report.seat, "course"].add(shown.course),
                "decisions": spools[report.seat, "decisions"].add(shown.decisions),
            }

        for reports in steps:
            for report in reports:
                if len(report.course) > POINTS_KEPT:
                    spooled(report.split_off())
            yield STILL_WORKING
        yield from map(spooled, reports)


def _report(report: SeatReport) -> SeatReportShape:
    return SeatReportShape(
        seat=report.seat,
        expected=report.expected,
        luck=report.luck,
        loss=report.loss,
        others_luck=report.others_luck,
        others_loss=report.others_loss,
        ending=report.ending,
        result=report.result,
        course=[CoursePointShape(point.seq, point.value) for point in report.course],
        decisions=[DecisionShape(d.seq, d.chosen, d.best, d.loss) for d in report.decisions],
    )


def present_rules(rules: AnyGame) -> RulesShape:
    return RulesShape(
        kind=rules.kind,
        name=translations.name_of(rules.kind),
        summary=translations.in_words_of(rules.kind, rules.summary),
        rules_version=rules.version,
        min_seats=rules.seats[0],
        max_seats=rules.seats[-1],
        options_schema=wire.json_schema(rules.options),
        actions_schema=wire.json_schema(*rules.actions),
        open=is_open(rules) and rules.version == registry.get(rules.kind).version,
        high_scores=rules.high_scores,
        bot_levels=roster.levels_of(rules.kind, rules.version),
        board=_board_file(rules, "board.js"),
        styles=_board_file(rules, "board.css"),
        how_to_play=how_to_play(rules.kind, rules.version),
    )


def _board_file(rules: AnyGame, name: str) -> str | None:
    """The URL of a file of the game's board, if it has that file."""
    if not registry.file_of(rules.kind, f"static/{name}", rules.version):
        return None
    return static(f"{registry.static_prefix(rules.kind, rules.version)}/{name}")


def _game(game: Game, seat: int | None, players: Mapping[UUID, User], language: str) -> GameShape:
    return GameShape(
        id=game.pk,
        kind=game.kind,
        rules_version=game.rules_version,
        options=game.shown_options,
        status=game.status,
        end_reason=game.end_reason,
        **present_ranking(game.unranked_reason, language),
        public=game.public,
        seq=game.seq,
        invite=game.invite_key,
        tournament=game.tournament_key,
        turn_seconds=game.turn_seconds,
        created_at=game.created_at,
        updated_at=game.updated_at,
        seats=_seats(game, players),
        you=None if seat is None else _you(game, seat),
        available=game.available,
        unavailable_reason=game.unavailable_reason,
        state=game.match.view(seat) if game.available else {},
        fairness=present_fairness(game),
    )


def _you(game: Game, seat: int) -> YouShape:
    actions = list(game.match.legal_actions(seat)) if game.available else []
    can_undo = game.available and game.match.can_undo(seat)
    return YouShape(seat, game.moves_by(seat), actions, can_undo)


def _seats(game: Game, players: Mapping[UUID, User]) -> list[SeatShape]:
    standings = _standings(game.match) if game.available else _stored_standings(game)
    seats = zip(game.places, standings, strict=True)
    return [
        SeatShape(
            seat=seat,
            user=present_user(players[place.user]) if place.user else None,
            bot=place.bot,
            awaiting=place.since is not None,
            deadline=game.deadline_of(seat),
            side=side,
            out=out,
            rank=rank,
            score=score,
            won=won,
        )
        for seat, (place, (side, out, rank, score, won)) in enumerate(seats)
    ]


def _standings(match: Match) -> list[Standing]:
    placings, still_in = match.placings, match.still_in
    return [
        (side, seat not in still_in, placings[seat].rank, placings[seat].score, match.has_won(seat))
        if placings
        else (side, seat not in still_in, None, None, None)
        for seat, side in enumerate(match.sides)
    ]


def _stored_standings(game: Game) -> list[Standing]:
    """The standings of a game whose rules cannot be used, from what is stored."""
    match, result = game.bare_match, game.result
    ranks, scores = (result.get(key) or [None] * match.seats for key in ("ranks", "scores"))
    winners = [rank == 1 and not result.get("lost") if rank else None for rank in ranks]
    out = [seat not in match.still_in for seat in range(match.seats)]
    return list(zip(match.sides, out, ranks, scores, winners, strict=True))


def present_fairness(game: Game) -> FairnessShape:
    nonces = [place.nonce for place in game.places]
    return FairnessShape(game.commitment, nonces, game.revealed_secret)
