"""A table for tests: it plays one game by the real engine, with no server and with loaded dice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from games.rules import wire
from games.rules.chance import Chance, Draw
from games.rules.engine import Departure, Halt, Match, Progress
from games.rules.interface import Action, AnyGame, IllegalAction, Options
from games.rules.record import sole
from games.rules.samples import SeededChance
from games.rules.wire import Json

FACES = range(1, 7)


class Table:
    """One game in play. docs/new-game.md shows it in use.

    The luck comes from `seed`, as in the sample of that seed in `check_game`, or else from a
    record's `secret` and `nonces`. `dice` fixes the dice that the game's start draws.
    """

    match: Match

    def __init__(
        self,
        game: AnyGame,
        seats: int | None = None,
        options: Options | Json | None = None,
        *,
        seed: int = 0,
        secret: str | None = None,
        nonces: Sequence[str] = (),
        dice: Sequence[int] = (),
    ) -> None:
        self.game = game
        self.seats = game.seats[0] if seats is None else seats
        if self.seats not in game.seats:
            allowed = ", ".join(map(str, game.seats))
            raise ValueError(f"{game.name} cannot have {seats!r} seats. It takes: {allowed}.")
        given = wire.dump(options) if isinstance(options, Options) else options
        self.options = wire.parse_options(game, given)
        self.log: list[Json] = []
        """Each entry's `seq`, `seat`, `action` and `events`, and the `audience` of its action."""
        self._fair = SeededChance(seed) if secret is None else Chance(secret, nonces)
        self.dice_left: list[int] = []
        """The fixed dice that have not been drawn yet."""
        self.next_dice(*dice)
        self._step(None, None, partial(Match.start, game, self.options, self.seats))

    def next_dice(self, *faces: int) -> None:
        """Fixes the next dice that the rules draw, in order. Any after those are left to luck."""
        for face in faces:
            if type(face) is not int or face not in FACES:
                raise ValueError(f"A die shows 1 to 6, and not {face!r}.")
        self.dice_left = list(faces)

    def play(self, seat: int, action: Action | Json) -> list[Json]:
        """Makes a move and gives its events. A move that is against the rules changes nothing."""
        self._require_seat(seat)
        if isinstance(action, type):
            raise TypeError(f"Play an action, and not its class: {action.__name__}().")
        # Through JSON, so that an action is checked and put in its logged form as on a server.
        given = wire.dump(action) if isinstance(action, Action) else action
        move = wire.parse_action(self.game, given)
        if seat not in self.awaited:
            why = "The game is over" if self.over else f"The awaited seats are {self.awaited}"
            raise IllegalAction(f"Seat {seat} has no move to make. {why}.")
        return self._step(seat, wire.dump(move), partial(self.match.play, seat, move))

    def undo(self, seat: int) -> list[Json]:
        """Takes back the seat's last step, which must have been undoable."""
        self._require_seat(seat)
        return self._step(seat, None, lambda chance: self.match.undo(seat))

    def resign(self, seat: int) -> list[Json]:
        return self.withdraw([seat], "resigned")

    def withdraw(self, seats: Sequence[int], reason: Departure) -> list[Json]:
        """Takes these seats out of the game together, as when their time runs out."""
        for seat in seats:
            self._require_seat(seat)
        return self._step(sole(seats), None, partial(self.match.withdraw, seats, reason))

    def halt(self, reason: Halt) -> list[Json]:
        """Ends the game with no result."""
        return self._step(None, None, lambda chance: self.match.halt(reason))

    def arrange(self, **fields: Any) -> None:
        """Changes fields of the state, to set up a position without playing up to it."""
        self.match = replace(self.match, state=self.state.but(**fields))

    def view(self, seat: int | None) -> Any:
        """What a seat sees, or with None, a spectator."""
        if seat is not None:
            self._require_seat(seat)
        return self.match.view(seat)

    def events(self, seat: int | None) -> list[Json]:
        """All the events so far that a seat was shown, or with None, a spectator."""
        if seat is not None:
            self._require_seat(seat)
        return [event for entry in self.log for event in wire.visible(entry["events"], seat)]

    def legal_actions(self, seat: int) -> list[Action]:
        self._require_seat(seat)
        return self.match.legal_actions(seat)

    @property
    def state(self) -> Any:
        return self.match.state

    @property
    def awaited(self) -> list[int]:
        return self.match.awaited

    @property
    def over(self) -> bool:
        return self.match.over

    @property
    def ranks(self) -> list[int]:
        """By seat. Empty until the game has a result."""
        return [placing.rank for placing in self.match.placings]

    @property
    def scores(self) -> list[int]:
        """By seat. Empty until the game has a result."""
        return [placing.score for placing in self.match.placings]

    def _step(
        self, seat: int | None, action: Json | None, make: Callable[[Chance], Progress]
    ) -> list[Json]:
        chance = _LoadedChance(self._fair, self.dice_left)
        self.match, events = make(chance)
        self.dice_left = chance.faces
        audience = self.match.action_audience
        self.log.append(
            {
                "seq": len(self.log),
                "seat": seat,
                "action": action,
                "audience": None if audience is None else list(audience),
                "events": events,
            }
        )
        return events

    def _require_seat(self, seat: int) -> None:
        if type(seat) is not int or not 0 <= seat < self.seats:
            raise ValueError(f"There is no seat {seat!r}. The seats are 0 to {self.seats - 1}.")


class _LoadedChance(Chance):
    """Chance whose first dice show the given faces. It takes them from `faces` as it goes."""

    def __init__(self, fair: Chance, faces: Sequence[int]) -> None:
        self.key = fair.key
        self.faces = list(faces)

    def draw(self, label: str) -> Draw:
        return _LoadedDraw(self.key, label, self.faces)


class _LoadedDraw(Draw):
    def __init__(self, key: bytes, label: str, faces: list[int]) -> None:
        super().__init__(key, label)
        self._faces = faces

    def dice(self, how_many: int) -> tuple[int, ...]:
        # The fair dice are drawn all the same, so that the label's later numbers do not shift.
        return tuple(self._faces.pop(0) if self._faces else die for die in super().dice(how_many))
