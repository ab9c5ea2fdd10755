import uuid
from contextlib import suppress
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, get_args

import msgspec
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import CHECKED_FIELDS, SHOWN_FIELDS, TOLD_FIELDS, User
from core.api.refusals import Unavailable
from core.db.prepared import made
from core.i18n import gettext as _
from games import overruns, replays
from games.ranking import Unranked
from games.replays import Hold, Verdict
from games.rules import Chance, Options, registry, wire
from games.rules.engine import EndReason, Match
from games.rules.interface import AnyGame


class RulesGone(Unavailable, registry.UnknownGame):
    def __init__(self, kind: str) -> None:
        advice = _(
            "The rules of {kind} are not installed now. Its games wait, with no clock running.",
            kind=kind,
        )
        super().__init__(advice, "kind_unavailable")


class RulesChanged(Unavailable):
    def __init__(self, *, over: bool) -> None:
        advice = (
            _("The rules have changed since this game was played, so only its result is shown.")
            if over
            else _("The rules have changed since this game began. It waits, with no clock running.")
        )
        super().__init__(advice, "kind_unavailable")


class Place(msgspec.Struct):
    """What a move needs to know about one seat. It is stored on the game's own row."""

    user: uuid.UUID | None
    bot: str | None
    nonce: str
    moves: int = 0
    since: float | None = None
    """When, by `Game.clock()`, the wait for this seat began. None if it is not awaited."""
    turns: int = 0
    """How many times the game has come to wait for this seat."""


class Origin(models.TextChoices):
    """The way in that started a game."""

    API = "api", "API"
    INVITE = "invite"
    QUICK = "quick", "Quick match"
    DICE = "dice"
    YAHTZEE = "yahtzee"
    LOBBY = "lobby"
    TOURNAMENT = "tournament"


class Game(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        FINISHED = "finished"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=40)
    rules_version = models.PositiveSmallIntegerField()
    options = models.JSONField()
    fingerprint = models.CharField(
        max_length=16, default="", db_default="", help_text="Of the rules that it is played by."
    )
    ranked = models.BooleanField()
    unranked_reason = models.CharField(  # noqa: DJ001 - null while ranked, as in the API
        max_length=16, null=True, choices=Unranked
    )
    public = models.BooleanField(default=False)
    secret = models.CharField(max_length=64)
    commitment = models.CharField(max_length=64, unique=True)
    invite_key = models.UUIDField("invite", null=True, help_text="The invite that it came from.")
    tournament_key = models.UUIDField("tournament", null=True, blank=True)
    origin = models.CharField(max_length=10, choices=Origin, default="api", db_default="api")
    table_key = models.UUIDField(null=True, help_text="Shared by games that replace one another.")
    turn_seconds = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    end_reason = models.CharField(  # noqa: DJ001 - null while active, as in the API
        max_length=12, null=True, choices=[(r, r.replace("_", " ")) for r in get_args(EndReason)]
    )
    finished_at = models.DateTimeField(null=True)

    seq = models.IntegerField("last entry", default=-1)
    stored_match = models.JSONField(default=dict)
    stored_places = models.JSONField(default=list)
    awaiting = models.IntegerField(default=0, help_text="Bit n is set while seat n is awaited.")
    deadline = models.DateTimeField(
        null=True, help_text="When the worker next looks at the clocks."
    )
    bot_due = models.DateTimeField(null=True, help_text="When the worker next moves a bot.")
    bots_for = models.UUIDField(null=True, help_text="A person who is waiting for that bot.")
    news_due = models.DateTimeField(
        null=True, help_text="When the worker next looks for what to tell players who are away."
    )
    stopped_at = models.FloatField(
        null=True, help_text="By `clock()`, when its rules went missing or their code changed."
    )
    checked_with = models.CharField(
        max_length=16,
        default="",
        db_default="",
        help_text="A digest of the code that built its stored state, or that holds it.",
    )
    held = models.CharField(max_length=12, choices=Hold, default="", db_default="")
    fault = models.TextField(blank=True, help_text="Where a move last met a bug.")
    paused = models.FloatField(default=0, help_text="Seconds during which no server was running.")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["created_at", "id"], name="game_by_age"),
            models.Index(fields=["status", "created_at", "id"], name="game_by_status"),
            models.Index(fields=["origin", "created_at", "id"], name="game_by_origin"),
            models.Index(
                fields=["table_key", "created_at"],
                name="game_by_table",
                condition=models.Q(table_key__isnull=False),
            ),
            models.Index(
                fields=["status", "created_at", "id"],
                name="public_games",
                condition=models.Q(public=True),
            ),
            models.Index(
                fields=["deadline"], name="game_due", condition=models.Q(deadline__isnull=False)
            ),
            models.Index(
                fields=["bot_due"], name="bot_due", condition=models.Q(bot_due__isnull=False)
            ),
            models.Index(
                fields=["held", "updated_at"],
                name="stopped_games",
                condition=models.Q(stopped_at__isnull=False),
            ),
            models.Index(fields=["status"], name="faulty_games", condition=models.Q(fault__gt="")),
            models.Index(
                fields=["news_due"], name="news_due", condition=models.Q(news_due__isnull=False)
            ),
        ]
        permissions = [
            ("moderate_game", "Can withdraw seats and void games"),
            ("see_live_hands", "Can look at the hands in a live game"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {str(self.id)[:8]}"

    @property
    def rules(self) -> AnyGame:
        try:
            return registry.get(self.kind, self.rules_version)
        except registry.UnknownGame:
            raise RulesGone(self.kind) from None

    @cached_property
    def installed(self) -> bool:
        return registry.has(self.kind, self.rules_version)

    @cached_property
    def installed_code(self) -> str:
        return registry.digest(self.kind, self.rules_version)

    @property
    def checked(self) -> bool:
        """Whether the row's state and `held` are what the installed code makes of the game."""
        return self.checked_with == self.installed_code and bool(self.checked_with or self.held)

    @cached_property
    def verdict(self) -> Verdict:
        """Stands in for the row's state and `held` while the game is not `checked`."""
        ending = replays.stored_ending(self) if self.over else None
        return Verdict(ending) if ending else replays.verdict_on(self)

    @property
    def hold(self) -> str:
        """The `Hold` that keeps the installed rules from the game, or an empty string."""
        return self.held if self.checked else self.verdict.hold or ""

    @cached_property
    def available(self) -> bool:
        """Whether its rules can be called: it is neither held nor set aside."""
        with suppress(*replays.UNDECIDED):
            return not overruns.aside_until(self.id) and not self.hold
        return False

    @property
    def unavailable_reason(self) -> str | None:
        if self.available:
            return None
        if not self.installed:
            return "not_installed"
        return "set_aside" if overruns.aside_until(self.id) else "rules_changed"

    def require_own_rules(self) -> None:
        if self.hold:
            raise RulesChanged(over=self.over) if self.installed else RulesGone(self.kind)

    @cached_property
    def guard(self) -> overruns.GameGuard:
        return overruns.GameGuard(self.id, self.kind)

    @property
    def parsed_options(self) -> Options:
        return wire.parse_options(self.rules, self.options)

    @property
    def shown_options(self) -> wire.Json:
        return registry.with_defaults(self.kind, self.options, self.rules_version)

    @cached_property
    def match(self) -> Match:
        self.require_own_rules()
        rebuilt = None if self.checked else self.verdict.match
        return rebuilt or Match.load(self.rules, self.stored_match, self.guard)

    @property
    def bare_match(self) -> Match:
        """The match with no rules, and its state as JSON. It knows who is in, and can be halted."""
        return Match.without_rules(self.stored_match)

    @cached_property
    def result(self) -> wire.Json:
        """The `finished` event, which no change of the rules alters. Empty in a live game."""
        return self.log.get(seq=self.seq).events[-1] if self.over else {}

    @cached_property
    def places(self) -> list[Place]:
        return msgspec.convert(self.stored_places, list[Place])

    @cached_property
    def players(self) -> dict[uuid.UUID, User]:
        """The seated users by id, with only the fields that a move needs."""
        ids = [place.user for place in self.places if place.user]
        return User.objects.only(*SHOWN_FIELDS, *CHECKED_FIELDS, *TOLD_FIELDS).in_bulk(ids)

    @cached_property
    def rendered(self) -> dict[object, Any]:
        """JSON that has been made of the game as it stands, so that viewers can share it."""
        return {}

    def copy(self) -> "Game":
        """A copy to make a move on, since other threads may be showing this instance."""
        fields = vars(self) | {"places": [copy(place) for place in self.places]}
        fields.pop("available", None)  # It can change while the row does not.
        return made(Game, fields)

    @cached_property
    def chance(self) -> Chance:
        return Chance(self.secret, [place.nonce for place in self.places])

    @property
    def over(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def revealed_secret(self) -> str | None:
        return self.secret if self.over else None

    @property
    def log_is_open(self) -> bool:
        """Whether every viewer is now shown the secret actions and events too."""
        return self.over and self.installed and self.rules.reveal is not None

    @property
    def allows_hints(self) -> bool:
        """A ranked tournament's points still count when one of its games is made friendly."""
        was_ranked = self.unranked_reason in (Unranked.REPEATED, Unranked.RULES_CHANGED)
        for_points = self.tournament_key and was_ranked
        return not (self.ranked or for_points)

    @property
    def awaited_bots(self) -> list[int]:
        return [seat for seat, place in enumerate(self.places) if place.bot and place.since]

    def seats_of(self, user: User | uuid.UUID | None) -> list[int]:
        key = user.pk if isinstance(user, User) else user
        return [seat for seat, place in enumerate(self.places) if key and place.user == key]

    def seat_of(self, user: User | uuid.UUID | None) -> int | None:
        """The user's seat. If they hold several, it is one that is awaited."""
        seats = self.seats_of(user)
        return min(seats, key=lambda seat: self.places[seat].since is None, default=None)

    def moves_by(self, seat: int) -> int:
        """Counts moves. One user's seats share a count, or a retry could pass for a new move."""
        own = self.places[seat]
        return sum(p.moves for p in self.places if p is own or (own.user and p.user == own.user))

    def clock(self, now: datetime) -> float:
        """The time in seconds, on a clock that stands still while no server runs."""
        return now.timestamp() - self.paused

    def deadline_of(self, seat: int) -> datetime | None:
        """As players are shown it: None while the game cannot be played."""
        deadline = self._deadline(self.places[seat]) if self.available else None
        if deadline and self.stopped_at is not None:
            # Its clock starts again as soon as it is checked.
            deadline += timedelta(seconds=self.clock(timezone.now()) - self.stopped_at)
        return deadline

    @property
    def first_deadline(self) -> datetime | None:
        """For the worker. A game that is set aside keeps it, since play resumes by itself."""
        deadlines = map(self._deadline, self.places) if self.stopped_at is None else ()
        return min(filter(None, deadlines), default=None)

    def _deadline(self, place: Place) -> datetime | None:
        if place.since is None or self.turn_seconds is None or place.bot:
            return None
        return datetime.fromtimestamp(place.since + self.paused + self.turn_seconds, UTC)


class Seat(models.Model):
    """For listing a user's games. A move does not change it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField("seat")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats", db_index=False)
    bot = models.CharField(max_length=16, blank=True)
    chose = models.BooleanField(help_text="The user asked to sit here, and was not just put here.")
    live = models.BooleanField(default=True)
    created_at = models.DateTimeField(
        db_default=Now(), help_text="The game's, copied for the index."
    )
    seen = models.IntegerField(
        null=True,
        help_text="An entry that the user has been shown. Empty until they open the game.",
    )
    may_be_away = models.BooleanField(
        db_default=False, help_text="The user may have missed the start, and so can be a no-show."
    )
    leaving = models.CharField(
        max_length=12,
        db_default="",
        help_text="Why the worker has yet to withdraw it, if it has to.",
    )
    no_show_at = models.DateTimeField(null=True)
    spared = models.BooleanField(
        db_default=False, help_text="A no-show that is left out of the game's ratings."
    )
    rank = models.PositiveSmallIntegerField(null=True)
    score = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "index"], name="one_row_per_seat")]
        indexes = [
            models.Index(fields=["user"], name="live_seats", condition=models.Q(live=True)),
            models.Index(fields=["user", "created_at"], name="seats_by_age"),
            models.Index(fields=["id"], name="leaving_seats", condition=models.Q(leaving__gt="")),
        ]

    def __str__(self) -> str:
        return f"Seat {self.index}"


class Entry(models.Model):
    """One step of a game's log. Entries are only ever added."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="log", db_index=False)
    seq = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField(null=True)
    move = models.PositiveIntegerField(null=True, help_text="The mover's count of earlier moves.")
    action = models.JSONField(null=True)
    audience = models.JSONField(null=True, help_text="The only seats that may see the action.")
    events = models.JSONField()
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "log"
        constraints = [models.UniqueConstraint(fields=["game", "seq"], name="one_entry_per_seq")]

    def __str__(self) -> str:
        return f"Entry {self.seq}"

    @property
    def departure(self) -> str | None:
        """Why seats withdrew in this step, if any did."""
        return next((e["reason"] for e in self.events if e["type"] == "withdrew"), None)


class Pulse(models.Model):
    """When a server, or a worker, was last known to be running, or a daily cleanup began."""

    SERVER, WORKER, CLEANUP = 1, 2, 3

    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Pulse at {self.at}"

    @classmethod
    def last(cls, of: int) -> datetime | None:
        return cls.objects.filter(pk=of).values_list("at", flat=True).first()

    @classmethod
    def last_playable_moment(cls) -> datetime:
        """The time of the last pulse. Clocks are read at it, as there may be no server since."""
        now = timezone.now()
        return min(now, cls.last(cls.SERVER) or now)


class Commitment(models.Model):
    """A secret that no game has yet. Using it deletes the row."""

    commitment = models.CharField(max_length=64, primary_key=True)
    secret = models.CharField(max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="commitments")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.commitment
