"""The admin's search for people, whose names may hold spaces."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts import names
from accounts.models import User
from core.staff import dates
from core.staff.admin import ListAdmin, ModelT
from core.staff.date_filter import during

MAX_SEARCH_LENGTH, MAX_NAMES = 200, 8
# No username holds any of these.
QUOTES, COMMAS = "\"'“”„‘’«»「」", ",;、،"
QUOTED_OR_BARE = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|([^{QUOTES}{COMMAS}]+)")


def read(text: str) -> tuple[list[User], list[str]]:
    """The users whose whole names are in the text, and the words that are left."""
    pieces = [
        [quoted.strip()] if quoted.strip() else bare.split()
        for quoted, bare in QUOTED_OR_BARE.findall(names.fold(text))
    ]
    runs = {
        run
        for words in pieces
        for at in range(len(words))
        for _, run in _candidate_names(words, at)
    }
    known = {user.username_key: user for user in User.objects.filter(username_key__in=runs)}
    terms = [term for words in pieces for term in _split(words, known)]
    return [known[t] for t in terms if t in known], [t for t in terms if t not in known]


def _candidate_names(words: list[str], at: int) -> Iterator[tuple[int, str]]:
    """Each name that could begin at this word, with where it ends."""
    for end in range(at + 1, min(len(words), at + names.MAX_USERNAME_LENGTH // 2) + 1):
        yield end, " ".join(words[at:end])


def _split(words: list[str], known: dict[str, User]) -> list[str]:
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


def games_link(*users: User, when: str = "") -> str:
    query = {"q": ", ".join(f'"{user.username}"' for user in users), "created_at": when}
    return f"{reverse('admin:games_game_changelist')}?{urlencode(query)}"


class PeopleSearch(ListAdmin[ModelT]):
    """Finds the rows that involve everybody who is named. Dates may follow the names."""

    date_field = "created_at"
    search_help_text = (
        "Names, then dates if you like: ana, Ben Lee last week. "
        "A whole username finds only that user; ana* finds every name that holds “ana”."
    )

    def involving(self, users: Iterable[User]) -> Q:
        raise NotImplementedError

    def matching(
        self, request: HttpRequest, rows: QuerySet[ModelT], users: list[User], parts: list[str]
    ) -> QuerySet[ModelT]:
        if users:
            # The other filters go in a subquery, or SQLite would start from their far wider index.
            wanted = Exists(rows.filter(pk=OuterRef("pk")))
            rows = self.get_queryset(request).filter(wanted).order_by(*rows.query.order_by)
        for user in users:
            rows = rows.filter(self.involving([user]))
        for part in parts:
            rows = rows.filter(self.involving(User.objects.filter(username_key__holds=part)))
        return rows

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not search_term.strip():
            return queryset, False
        if len(names.fold(search_term)) > MAX_SEARCH_LENGTH:
            messages.error(request, f"A search has at most {MAX_SEARCH_LENGTH} characters.")
            return queryset.none(), False
        users, words = read(search_term)
        if users and words and "*" not in search_term:
            try:
                where, understood = during(self.date_field, " ".join(words))
            except dates.NoDate:
                pass
            except dates.BadDate as problem:
                messages.error(request, str(problem))
                return queryset.none(), False
            else:
                messages.info(request, understood)
                queryset, words = queryset.filter(where), []
        if len(users) + len(words) > MAX_NAMES:
            messages.error(request, f"A search has at most {MAX_NAMES} names.")
            return queryset.none(), False
        return self.matching(request, queryset, users, [w.strip("*") for w in words]), False


class UserSearch(PeopleSearch[User]):
    date_field = "joined_at"

    def matching(
        self, request: HttpRequest, rows: QuerySet[User], users: list[User], parts: list[str]
    ) -> QuerySet[User]:
        keys = [user.username_key for user in users]
        if keys and not parts:
            # Two usernames side by side may also be somebody's display name.
            shown = Q(display_key=" ".join(keys)) if len(keys) > 1 else Q()
            return rows.filter(Q(username_key__in=keys) | shown)
        quoted = " ".join(f'"{term}"' for term in [*keys, *parts])
        return ListAdmin.get_search_results(self, request, rows, quoted)[0]
