"""The admin's search for people, whose names may hold spaces, and for pasted links."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlencode
from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts import names
from accounts.models import User
from core.staff import dates
from core.staff.admin import ListAdmin, ModelT
from core.staff.date_filter import during

MAX_SEARCH_LENGTH, MAX_NAMES = 200, 8
MAX_WORDS_IN_A_NAME = names.MAX_DISPLAY_NAME_LENGTH // 2
# No username holds any of these.
QUOTES, COMMAS = "\"'“”„‘’«»「」", ",;、،"
# An apostrophe inside a word, as in a display name, is no quote.
QUOTE = rf"(?!(?<=\w)['’]\w)[{QUOTES}]"
QUOTED_OR_BARE = re.compile(f"{QUOTE}(.*?){QUOTE}|((?:(?!{QUOTE})[^{COMMAS}])+)")
BETWEEN_NAMES = {"vs", "vs.", "v", "v.", "versus", "against", "and", "&"}
ID = re.compile(r"\b[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b", re.IGNORECASE)
PROFILE_LINK = re.compile(r"(?<!\S)\S*/players/([^\s/?#]+)\S*")


class BadSearch(Exception):
    """Says why a search cannot find anything."""


@dataclass
class Reading:
    """What a search asks for. Its names are folded."""

    users: list[User]
    display_names: list[str]
    parts: list[str]
    """The words that are nobody's whole name."""
    passed_over: list[str] = field(default_factory=list)
    """Display names in the text that were read as usernames."""
    period: Q = field(default_factory=Q)
    period_in_words: str = ""

    def __str__(self) -> str:
        asked = [
            *(f"the user {user}" for user in self.users),
            *(f"anybody with the display name “{name}”" for name in self.display_names),
            *(f"anybody whose name holds “{part}”" for part in self.parts),
        ]
        hints = (
            f' For the display name “{name}”, search for "{name}*".' for name in self.passed_over
        )
        return f"Searched for {', together with '.join(asked)}.{''.join(hints)}"


def read(text: str, date_field: str) -> Reading:
    """Reads names and dates. A display name never hides a username or a date."""
    text = names.fold(PROFILE_LINK.sub(lambda link: f'"{unquote(link[1])}"', text))
    if len(text) > MAX_SEARCH_LENGTH:
        raise BadSearch(f"A search has at most {MAX_SEARCH_LENGTH} characters.")
    # A link can bring in a NUL, which PostgreSQL refuses.
    text = text.replace("\0", "").replace("[bot] ", "")
    pieces = [
        [quoted.strip()] if quoted.strip() else bare.split()
        for quoted, bare in QUOTED_OR_BARE.findall(text)
    ]
    runs = {
        run
        for words in pieces
        for at in range(len(words))
        for _, run in _candidate_names(words, at)
    }
    users = {user.username_key: user for user in User.objects.filter(username_key__in=runs)}
    showing = User.objects.filter(display_key__in=runs).exclude(display_key=F("username_key"))
    shown = set(showing.values_list("display_key", flat=True).distinct())
    for known in (set(users), shown | set(users)):
        terms = _terms(pieces, known)
        reading = Reading(
            users=[users[term] for term in terms if term in users],
            display_names=[term for term in terms if term in known and term not in users],
            parts=[term.strip("*") for term in terms if term not in known],
        )
        if "*" not in text and 0 < len(reading.parts) < len(terms):
            _take_dates(reading, date_field)
        if not reading.parts:
            break
    if not terms:
        raise BadSearch("There is no name in that search.")
    if len(reading.users) + len(reading.display_names) + len(reading.parts) > MAX_NAMES:
        raise BadSearch(f"A search has at most {MAX_NAMES} names.")
    if len(reading.users) == len(terms):
        reading.passed_over = sorted(shown - {user.display_key for user in reading.users})
    return reading


def _take_dates(reading: Reading, date_field: str) -> None:
    """Turns the words that are left into a period, if they are one."""
    with suppress(dates.NoDate):
        reading.period, reading.period_in_words = during(date_field, " ".join(reading.parts))
        reading.parts = []


def _terms(pieces: list[list[str]], known: Container[str]) -> list[str]:
    """The known names and the other words, without the `vs` of `ana vs ben`."""
    terms = [term for words in pieces for term in _split(words, known)]
    # From "between" on, an "and" joins two dates.
    inner = range(1, terms.index("between") if "between" in terms else len(terms) - 1)
    return [term for at, term in enumerate(terms) if not (at in inner and term in BETWEEN_NAMES)]


def _candidate_names(words: list[str], at: int) -> Iterator[tuple[int, str]]:
    """Each name that could begin at this word, with where it ends."""
    for end in range(at + 1, min(len(words), at + MAX_WORDS_IN_A_NAME) + 1):
        yield end, " ".join(words[at:end])


def _split(words: list[str], known: Container[str]) -> list[str]:
    """Groups words into known names, with the fewest words left over, then the fewest names."""
    best: dict[int, list[str]] = {len(words): []}
    for at in reversed(range(len(words))):
        ways = [
            [run, *best[end]]
            for end, run in _candidate_names(words, at)
            if run in known or end == at + 1
        ]
        best[at] = min(ways, key=lambda way: (sum(term not in known for term in way), len(way)))
    return best[0]


def holding(part: str) -> QuerySet[User]:
    return User.objects.filter(Q(username_key__holds=part) | Q(display_key__holds=part))


def games_link(*users: User, when: str = "") -> str:
    query = {"q": ", ".join(f'"{user.username}"' for user in users), "created_at": when}
    return f"{reverse('admin:games_game_changelist')}?{urlencode(query)}"


class PeopleSearch(ListAdmin[ModelT]):
    """Finds the rows that involve everybody who is named. Dates may follow the names."""

    date_field = "created_at"
    search_help_text = (
        "A link, or names and then dates if you like: ana vs Ben Lee last week. "
        "A whole name finds only that person; ana* finds every name that holds “ana”."
    )

    def involving(self, users: Iterable[User]) -> Q:
        raise NotImplementedError

    def identified_by(self, key: UUID) -> Q:
        """The rows that an id stands for, by itself or in a link."""
        return self.involving(User.objects.filter(pk=key))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (text := search_term.strip()):
            return queryset, False
        try:
            return self.search(request, queryset, text), False
        except (BadSearch, dates.BadDate) as problem:
            messages.error(request, str(problem))
            return queryset.none(), False

    def search(self, request: HttpRequest, rows: QuerySet[ModelT], text: str) -> QuerySet[ModelT]:
        if key := ID.search(text):
            where = self.identified_by(UUID(key[0]))
            if self.get_queryset(request).filter(where).exists():
                return rows.filter(where)
        reading = read(text, self.date_field)
        # Only now, because a name may look like an id, and a spammer's may be a link.
        for part in reading.parts:
            if (ID.search(part) or "://" in part) and not holding(part).exists():
                raise BadSearch(f"That link or id leads to no {self.opts.verbose_name}.")
        if reading.period_in_words:
            messages.info(request, reading.period_in_words)
        return self.matching(request, rows.filter(reading.period), reading)

    def matching(
        self, request: HttpRequest, rows: QuerySet[ModelT], reading: Reading
    ) -> QuerySet[ModelT]:
        messages.info(request, str(reading))
        if reading.users or reading.display_names:
            # The other filters go in a subquery, or SQLite would start from their far wider index.
            wanted = Exists(rows.filter(pk=OuterRef("pk")))
            rows = self.get_queryset(request).filter(wanted).order_by(*rows.query.order_by)
        for user in reading.users:
            rows = rows.filter(self.involving([user]))
        for name in reading.display_names:
            rows = rows.filter(self.involving(User.objects.filter(display_key=name)))
        for part in reading.parts:
            rows = rows.filter(self.involving(holding(part)))
        return rows


class UserSearch(PeopleSearch[User]):
    date_field = "joined_at"

    def identified_by(self, key: UUID) -> Q:
        return Q(pk=key)

    def matching(
        self, request: HttpRequest, rows: QuerySet[User], reading: Reading
    ) -> QuerySet[User]:
        keys = [user.username_key for user in reading.users]
        parts = [*reading.display_names, *reading.parts]
        if keys and not parts:
            # Two usernames side by side may also be somebody's display name.
            shown = Q(display_key=" ".join(keys)) if len(keys) > 1 else Q()
            return rows.filter(Q(username_key__in=keys) | shown)
        quoted = " ".join(f'"{term}"' for term in [*keys, *parts])
        return ListAdmin.get_search_results(self, request, rows, quoted)[0]
