"""Cheap lists, and actions that leave an audit entry."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IS_POPUP_VAR
from django.contrib.auth import get_user_model
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from rest_framework.exceptions import APIException

ModelT = TypeVar("ModelT", bound=Model)

ROWS_COUNTED_AHEAD = 1000
MAX_ROWS = 1000
"""The limit on one bulk action, whose rows' keys must fit into a request's body."""
SECONDS_BETWEEN_ROWS = 0.003
"""The shortest pause after a row. A pause lasts as long as its row took, so others can write."""


class ReadOnly:
    """Makes an admin read-only, for rows that only the services may change."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=500, widget=forms.Textarea({"rows": 3}))

    def __init__(self, row: Any, data: Any) -> None:
        """`row` is None in a bulk action."""
        super().__init__(data, label_suffix="")

    def details(self) -> str:
        """What was filled in besides the reason, in the words that the form showed."""
        given = {
            name: "yes" if value is True else value
            for name, value in self.cleaned_data.items()
            if name != "reason" and value not in (None, "") and value is not False
        }
        return "".join(
            f" ({name}: {dict(getattr(self.fields[name], 'choices', ())).get(value, value)})"
            for name, value in given.items()
        )


class Refused(Exception):
    """Says in words why an act was not carried out."""


@dataclass(frozen=True)
class Act:
    """A button on a row's page. It asks for confirmation and a reason before it runs."""

    name: str
    label: str
    consequence: str
    permission: str
    run: Callable[..., object]
    """Gets the row, the `request` and the form's fields. A response that it returns is shown."""
    concerns: Callable[[Any], Iterable[Any]]
    """The users whom it affects. Only a superuser may act on staff."""
    applies: Callable[[Any], bool] = lambda row: True
    form: type[ReasonForm] = ReasonForm
    conflict: Callable[[Any, Any], bool | str] = lambda actor, row: False
    """The actor's conflict of interest, if any, preferably as a message. It bars superusers too."""
    moot: str = "It no longer applies."
    """The message for a row to which it does not apply."""
    bulk: bool = False
    """Whether the list offers it too, for the ticked rows."""
    removes: bool = False
    """Whether it deletes the row, which then has no page to return to."""
    also: Callable[..., Iterable[Any]] = lambda rows, **fields: ()
    """Given the finished rows and the form's fields, returns further rows to act on."""

    def forbidden(self, actor: Any, row: Model) -> str:
        """Why this actor may not act on the row, whatever its state, or an empty string."""
        if not actor.has_perm(self.permission):
            return "You do not have the permission."
        if stake := self.conflict(actor, row):
            return stake if isinstance(stake, str) else "You have a stake in this."
        users = filter(None, self.concerns(row))
        if not actor.is_superuser and any(user.is_staff or user.is_superuser for user in users):
            return "Only a superuser may act on staff."
        return ""

    def why_not(self, actor: Any, row: Model) -> str:
        """Why the act cannot go ahead, or an empty string."""
        return self.forbidden(actor, row) or ("" if self.applies(row) else self.moot)

    def allowed(self, actor: Any, row: Model) -> bool:
        return not self.why_not(actor, row)


class NearbyPaginator(Paginator[Any]):
    """Counts only a little past the current page, so that a long list costs no more."""

    counted_to = ROWS_COUNTED_AHEAD

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[: self.counted_to].count())


class ListAdmin(admin.ModelAdmin[ModelT]):
    acts: Sequence[Act] = ()
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_paginator(
        self,
        request: HttpRequest,
        queryset: QuerySet[ModelT],
        per_page: int,
        *args: Any,
        **kwargs: Any,
    ) -> Paginator[Any]:
        page, paginator = request.GET.get("p", ""), NearbyPaginator(queryset, per_page)
        paginator.counted_to += per_page * (int(page) if page.isdecimal() and len(page) < 8 else 0)
        return paginator

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        # Django lets a URL filter on any column, which would reveal a secret one letter at a time.
        field, _, how = lookup.partition("__")
        offered = [getattr(item, "parameter_name", item) for item in self.list_filter]
        return field in offered and how in ("", "exact", "isnull", "gte", "lt")

    def get_urls(self) -> list[URLPattern]:
        guard, stem = self.admin_site.admin_view, self._url_prefix
        return [
            path("act/<str:name>/", guard(self.bulk_view), name=f"{stem}_bulk"),
            path("<str:object_id>/act/<str:name>/", guard(self.act_view), name=f"{stem}_act"),
            *super().get_urls(),
        ]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        offered = {
            act.name: (partial(ListAdmin._confirm_selected, act=act), act.name, act.label)
            for act in self.acts
            if act.bulk and request.user.has_perm(act.permission)
        }
        return {} if IS_POPUP_VAR in request.GET else super().get_actions(request) | offered

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        row = context["original"]
        judged = [(act, act.why_not(request.user, row)) for act in self.acts if row]
        context["acts"] = [act for act, why in judged if not why]
        context["barred_acts"] = [(act, why) for act, why in judged if why]
        return super().render_change_form(request, context, *args, **kwargs)

    def act_named(self, name: str) -> Act:
        for act in self.acts:
            if act.name == name:
                return act
        raise Http404

    def act_view(self, request: HttpRequest, object_id: str, name: str) -> HttpResponse:
        act, row = self.act_named(name), self.get_object(request, object_id)
        if row is None:
            raise Http404
        if not self.has_view_permission(request) and not request.user.has_perm(act.permission):
            raise PermissionDenied
        show = partial(self._page, request, act, title=f"{act.label}: {row}", back=page_of(row))
        if why := act.forbidden(request.user, row):
            return show(why=why, status=403)
        form = act.form(row, request.POST if request.method == "POST" else None)
        if act.applies(row) and form.is_valid():
            try:
                shown = self.carry_out(request, act, row, form.cleaned_data)
            except Refused as refusal:
                form.add_error(None, str(refusal))
                row = self.get_object(request, object_id) or row
            else:
                if isinstance(shown, TemplateResponse):
                    return shown
                done, skipped = self._follow_up(request, act, [row], form.cleaned_data)
                if done or skipped:
                    return show(done=[row, *done], skipped=skipped, finished=True)
                self.message_user(request, f"Done: {act.label.lower()}.")
                return redirect(self._list_url(request) if act.removes else page_of(row))
        if not act.applies(row):
            # Most often the second half of a double click, so it is no error.
            self.message_user(request, act.moot, messages.WARNING)
            return redirect(page_of(row))
        return show(form=form)

    def bulk_view(self, request: HttpRequest, name: str) -> HttpResponse:
        """Acts on the rows that the confirmation listed, and on none that have come since."""
        act = self.act_named(name)
        if not (act.bulk and request.user.has_perm(act.permission)):
            raise PermissionDenied
        keys = request.POST.get("rows", "").split()
        if len(keys) > MAX_ROWS:
            raise BadRequest(f"An action takes at most {MAX_ROWS:,} rows.")
        try:
            rows = list(self.get_queryset(request).filter(pk__in=keys))
        except (ValidationError, ValueError):
            raise BadRequest("That is not a list of rows.") from None
        if not rows:
            self.message_user(request, "Tick some rows first.", messages.WARNING)
            return redirect(self._list_url(request))
        form = act.form(None, request.POST)
        if not form.is_valid():
            return self._confirmation_page(request, act, rows, form)
        done, skipped = self._run_on_each(request, act, rows, form.cleaned_data)
        more, more_skipped = self._follow_up(request, act, done, form.cleaned_data)
        skipped = list(dict(skipped + more_skipped).items())
        return self._page(request, act, done=done + more, skipped=skipped, finished=True)

    @transaction.atomic
    def carry_out(self, request: HttpRequest, act: Act, row: Any, data: dict[str, Any]) -> object:
        """Checks, runs and audits one act on one row, or raises `Refused`."""
        # Users come first in the order of locks. Holding them makes a second click wait for the
        # first, and then see what it did.
        users = get_user_model().objects.filter(pk__in=[u.pk for u in act.concerns(row) if u])
        list(users.order_by("pk").select_for_update(no_key=True).values_list("pk"))
        row = self.get_object(request, str(row.pk))
        if why := act.why_not(request.user, row) if row else "It no longer exists.":
            raise Refused(why)
        form = act.form(row, data)
        if not form.is_valid():
            raise Refused(_text(form.errors))
        fields = form.cleaned_data
        try:
            result = act.run(row, request=request, **fields)
        except APIException as refusal:
            raise Refused(_text(refusal.detail)) from refusal
        self.log_change(request, row, f"{act.label}{form.details()}. Reason: {fields['reason']}")
        return result

    def _run_on_each(
        self, request: HttpRequest, act: Act, rows: Iterable[Any], data: dict[str, Any]
    ) -> tuple[list[Any], list[tuple[Any, str]]]:
        """Acts on each row, and returns those done and those skipped, with the reasons."""
        done, skipped = [], []
        for row in rows:
            began = time.monotonic()
            try:
                self.carry_out(request, act, row, data)
                done.append(row)
            except Refused as refusal:
                skipped.append((row, str(refusal)))
            time.sleep(max(SECONDS_BETWEEN_ROWS, time.monotonic() - began))
        return done, skipped

    def _follow_up(
        self, request: HttpRequest, act: Act, done: list[Any], fields: dict[str, Any]
    ) -> tuple[list[Any], list[tuple[Any, str]]]:
        return self._run_on_each(
            request, act, act.also(done, **fields), {"reason": fields["reason"]}
        )

    def _confirm_selected(
        self, request: HttpRequest, ticked: QuerySet[ModelT], act: Act
    ) -> HttpResponse:
        return self._confirmation_page(
            request, act, list(ticked[: MAX_ROWS + 1]), act.form(None, None)
        )

    def _confirmation_page(
        self, request: HttpRequest, act: Act, rows: list[ModelT], form: ReasonForm
    ) -> HttpResponse:
        judged = [(row, act.why_not(request.user, row)) for row in rows[:MAX_ROWS]]
        target = reverse(f"admin:{self._url_prefix}_bulk", args=[act.name])
        return self._page(
            request,
            act,
            form=form,
            target=f"{target}?{request.GET.urlencode()}",
            # One field, where a field for each row would be a third larger.
            keys=" ".join(str(row.pk) for row, _ in judged),
            done=[row for row, why in judged if not why],
            skipped=[(row, why) for row, why in judged if why],
            cut_at=MAX_ROWS if len(rows) > MAX_ROWS else None,
        )

    def _page(
        self, request: HttpRequest, act: Act, status: int = 200, **context: Any
    ) -> HttpResponse:
        usual = {"title": act.label, "act": act, "back": self._list_url(request), "opts": self.opts}
        context = self.admin_site.each_context(request) | usual | context
        return TemplateResponse(request, "admin/act.html", context, status=status)

    def _list_url(self, request: HttpRequest) -> str:
        """The list's URL, with the search and the filters under which the rows were ticked."""
        return f"{reverse(f'admin:{self._url_prefix}_changelist')}?{request.GET.urlencode()}"

    @property
    def _url_prefix(self) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}"


def _text(detail: object) -> str:
    if isinstance(detail, dict):
        detail = list(detail.values())
    return " ".join(map(_text, detail)) if isinstance(detail, list) else str(detail)


def page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
