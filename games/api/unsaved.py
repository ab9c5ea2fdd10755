"""A game that is in no database, as the API would show it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from django.utils.translation import get_language
from msgspec import Raw

from accounts.models import User
from games.api.presenters import present_entry, render_game
from games.api.shapes import EntryShape
from games.models import Entry, Game, Place
from games.ranking import Unranked
from games.rules import Options, wire
from games.rules.chance import commitment_to
from games.rules.engine import Match, is_undo
from games.rules.wire import Json

# Such a game has no id, time or secret of its own. Fixed ones make its JSON repeat.
ID, TIME, SECRET = UUID(int=0), datetime(2000, 1, 1, tzinfo=UTC), "0" * 64


def present_table(
    match: Match, options: Options, log: Sequence[Json], seat: int | None
) -> tuple[Raw, list[EntryShape]]:
    """The game's JSON and its log, for a seat or a spectator. `log` is a `Table`'s."""
    movers = [e["seat"] for e in log if e["action"] or is_undo(e["action"], e["events"])]
    game = _unsaved(match, options, [movers.count(s) for s in range(match.seats)], len(log) - 1)
    entries = [present_entry(Entry(**e, at=TIME), seat, opened=game.log_is_open) for e in log]
    return Raw(render_game(game, seat, get_language())), entries


def render_position(
    match: Match, options: Options, moves: Sequence[int], seq: int, seat: int
) -> bytes:
    """The game's JSON for a seat, from each seat's count of moves and the log's last `seq`."""
    return render_game(_unsaved(match, options, moves, seq), seat, get_language())


def _unsaved(match: Match, options: Options, moves: Sequence[int], seq: int) -> Game:
    users = [User(id=UUID(int=seat + 1), username=f"Seat {seat}") for seat in range(match.seats)]
    places = [
        Place(user.pk, None, "", moves[seat], since=0 if seat in match.awaited else None)
        for seat, user in enumerate(users)
    ]
    game = Game(
        id=ID,
        kind=match.game.kind,
        rules_version=match.game.version,
        options=wire.dump(options),
        unranked_reason=Unranked.FRIENDLY,
        public=True,
        secret=SECRET,
        commitment=commitment_to(SECRET),
        status=Game.Status.FINISHED if match.over else Game.Status.ACTIVE,
        end_reason=match.end_reason,
        seq=seq,
        created_at=TIME,
        updated_at=TIME,
    )
    # These are cached properties, which would otherwise ask the database and the data folder.
    players = {user.pk: user for user in users}
    vars(game).update(match=match, places=places, players=players, available=True)
    return game
