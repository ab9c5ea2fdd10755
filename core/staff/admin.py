"""Cheap lists, and actions that leave an audit entry."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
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


class ReadOnly:
    """For rows that only the services may change."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=500, widget=forms.Textarea({"rows": 3}))

    def __init__(self, row: Any, data: Any) -> None:
        super().__init__(data)

    def details(self) -> str:
        """What was filled in besides the reason, in the words that the form showed."""
        given = {k: v for k, v in self.cleaned_data.items() if k != "reason" and v is not None}
        return "".join(
            f" ({name}: {dict(getattr(self.fields[name], 'choices', ())).get(value, value)})"
            for name, value in given.items()
        )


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
    """Whom it affects. Only a superuser may act on staff."""
    applies: Callable[[Any], bool] = lambda row: True
    form: type[ReasonForm] = ReasonForm
    conflict: Callable[[Any, Any], bool] = lambda actor, row: False
    """Whether the actor has a stake in the row. That bars even a superuser."""

    def allowed(self, actor: Any, row: Model) -> bool:
        users = [user for user in self.concerns(row) if user]
        outranks = actor.is_superuser or not any(
            user.is_staff or user.is_superuser for user in users
        )
        own = self.conflict(actor, row)
        return bool(actor.has_perm(self.permission) and outranks and not own and self.applies(row))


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
        # Django lets a URL filter on any column, which would spell out a secret letter by letter.
        field, _, how = lookup.partition("__")
        offered = [getattr(item, "parameter_name", item) for item in self.list_filter]
        return field in offered and how in ("", "exact", "isnull", "gte", "lt")

    def get_urls(self) -> list[URLPattern]:
        view, name = self.admin_site.admin_view(self.act_view), f"{self._url_stem}_act"
        return [path("<str:object_id>/act/<str:name>/", view, name=name), *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        row = context["original"]
        context["acts"] = [act for act in self.acts if row and act.allowed(request.user, row)]
        return super().render_change_form(request, context, *args, **kwargs)

    def act_view(self, request: HttpRequest, object_id: str, name: str) -> HttpResponse:
        row = self.get_object(request, object_id)
        act = next((act for act in self.acts if act.name == name), None)
        if row is None or act is None:
            raise Http404
        if not act.allowed(request.user, row):
            raise PermissionDenied("You may not do that here, or it no longer applies.")
        back = reverse(f"admin:{self._url_stem}_change", args=[row.pk])
        form = act.form(row, request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                shown = self._carry_out(request, act, row, form)
            except APIException as refusal:
                details = (
                    refusal.detail.values()
                    if isinstance(refusal.detail, dict)
                    else [refusal.detail]
                )
                form.add_error(None, " ".join(map(_text, details)))
            else:
                if isinstance(shown, TemplateResponse):
                    return shown
                self.message_user(request, f"Done: {act.label.lower()}.")
                return redirect(back)
        context = {"title": f"{act.label}: {row}", "act": act, "form": form, "back": back}
        return TemplateResponse(
            request, "admin/act.html", self.admin_site.each_context(request) | context
        )

    @transaction.atomic
    def _carry_out(self, request: HttpRequest, act: Act, row: ModelT, form: ReasonForm) -> object:
        fields = form.cleaned_data
        result = act.run(row, request=request, **fields)
        self.log_change(request, row, f"{act.label}{form.details()}. Reason: {fields['reason']}")
        return result

    @property
    def _url_stem(self) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}"


def _text(detail: object) -> str:
    return " ".join(map(str, detail)) if isinstance(detail, list) else str(detail)


def page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
