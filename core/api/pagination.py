"""Pages that neither skip nor repeat a row, however many rows tie."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.requests import absolute_url, parse
from core.db.batches import after
from core.i18n import gettext as _

DEFAULT_LIMIT, MAX_LIMIT = 50, 100


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, default=DEFAULT_LIMIT)
    cursor = serializers.CharField(required=False)


class KeysetPagination(BasePagination):
    """The queryset's ordering must end in a unique field; the cursor is the last row's values.

    DRF's own cursor counts an offset within ties, which shifts when a tied row comes or goes.
    """

    next: str | None = None

    def paginate_queryset(
        self, queryset: QuerySet[Any] | Sequence[Any], request: Request, view: object = None
    ) -> list[Any]:
        """One page of a queryset, or of a plain list, whose cursor is then an index."""
        if isinstance(queryset, Sequence):
            limit, start = self.asked(request, request.path)
            start = start or 0
            if len(queryset) > start + limit:
                self.link(request, request.path, start + limit)
            return list(queryset[start : start + limit])
        ordering = [str(field) for field in queryset.query.order_by]
        # A column that was copied for an index has the same values, and so the same cursors.
        name = f"{queryset.model}{ordering}".replace("indexed_", "")
        limit, last = self.asked(request, name)
        if last:
            queryset = queryset.filter(after(ordering, last))
        rows = list(queryset[: limit + 1])
        if len(rows) > limit:
            last = [str(getattr(rows[limit - 1], field.lstrip("-"))) for field in ordering]
            self.link(request, name, last)
        return rows[:limit]

    def asked(self, request: Request, list_name: str) -> tuple[int, Any]:
        """The page's size, and the position that `link` was given, or None for the first page."""
        query = parse(PageQuery, request.query_params)
        position = _unsign(_signer(list_name), query["cursor"]) if "cursor" in query else None
        return min(query["limit"], MAX_LIMIT), position

    def link(self, request: Request, list_name: str, position: object) -> None:
        """Sets `next` to the page after this position, which may be anything that JSON can hold."""
        parameters = request.query_params.copy()
        parameters["cursor"] = _signer(list_name).sign_object(position)
        self.next = absolute_url(request, f"{request.path}?{parameters.urlencode()}")

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {
                "results": schema,
                "next": {"type": ["string", "null"], "format": "uri"},
            },
        }

    def get_schema_operation_parameters(self, view: object) -> list[Any]:
        limit = {"type": "integer", "minimum": 1, "default": DEFAULT_LIMIT}
        return [
            {"name": "limit", "in": "query", "schema": limit, "description": "At most 100."},
            {
                "name": "cursor",
                "in": "query",
                "schema": {"type": "string"},
                "description": "From `next`.",
            },
        ]


def _signer(list_name: str) -> signing.Signer:
    return signing.Signer(key=settings.JWT_SECRET, salt=list_name)


def _unsign(signer: signing.Signer, cursor: str) -> Any:
    try:
        return signer.unsign_object(cursor)
    except signing.BadSignature:
        raise serializers.ValidationError(
            {"cursor": _("This cursor is not from this list. Follow `next` as it is.")}
        ) from None
