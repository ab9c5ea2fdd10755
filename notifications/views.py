from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet, ViewSet

from accounts.callers import user_of
from accounts.programs import require_full
from accounts.scopes import needs
from core.api.operations import operation
from core.api.requests import parse
from core.api.shapes import page_of
from core.i18n import gettext as _
from core.i18n import language_of
from core.live.feeds import Listener
from core.live.hub import stream
from notifications import emails, push, webhooks
from notifications import serializers as s
from notifications.feed import UserFeed
from notifications.models import PushSubscription
from notifications.notices import NewsShape


@extend_schema(tags=["accounts"])
class UserStreamViewSet(ViewSet):
    @extend_schema(parameters=[s.StreamQuery], responses={(200, "text/event-stream"): NewsShape})
    @needs("read")
    @operation("stream_notices", {429: ["limit_reached"]})
    def retrieve(self, request: Request) -> HttpResponse:
        """Server-Sent Events about the caller's invites and games.

        It opens with the invites that are pending and the games that wait for the caller, so
        there is nothing to resume. It closes when its token expires or is revoked.

        **Execute** waits until then and shows nothing meanwhile. Use `curl -N` instead.
        """
        listener = Listener.of(request)
        listener.wants_chat = parse(s.StreamQuery, request.query_params)["chat"]
        return stream(request, UserFeed(listener))


@extend_schema(tags=["accounts"], responses=s.ChoicesSerializer)
class ChoicesViewSet(ViewSet):
    @operation("get_notifications")
    def retrieve(self, request: Request) -> Response:
        """How the caller is told of invites and turns while away."""
        return Response(s.present_choices(user_of(request)))

    @extend_schema(request=s.ChoicesSerializer)
    @operation("update_notifications", {429: ["limit_reached"]})
    def partial_update(self, request: Request) -> Response:
        """Turn mail on or off. Turning it on mails a link, until the address is confirmed."""
        if changes := parse(s.ChoicesSerializer, request.data):
            emails.choose(user=user_of(request), email=changes["wanted"])
        return self.retrieve(request)

    @extend_schema(request=s.ConfirmMailSerializer)
    @operation("confirm_email")
    def confirm(self, request: Request) -> Response:
        """Confirm the address, with the token from that link."""
        emails.confirm(user=user_of(request), **parse(s.ConfirmMailSerializer, request.data))
        return self.retrieve(request)


@extend_schema(tags=["accounts"], responses=s.SubscriptionShape)
class SubscriptionViewSet(GenericViewSet[PushSubscription]):
    @operation("list_push_subscriptions")
    def list(self, request: Request) -> Response:
        """The browsers that get the caller's notifications."""
        rows = user_of(request).push_subscriptions.order_by("created_at", "id")
        page = self.paginate_queryset(rows) or []
        return self.get_paginated_response([s.present_subscription(row) for row in page])

    @extend_schema(request=s.SubscribeSerializer, responses={201: s.SubscriptionShape})
    @operation("create_push_subscription", {429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Add a browser's `PushSubscription`. It is safe to repeat."""
        given = parse(s.SubscribeSerializer, request.data)
        row = push.subscribe(user=user_of(request), endpoint=given["endpoint"], **given["keys"])
        return Response(s.present_subscription(row), 201)

    @operation("delete_push_subscription")
    def destroy(self, request: Request, id: UUID) -> Response:
        """Stop pushing to one browser."""
        if not push.unsubscribe(user=user_of(request), id=id):
            raise NotFound(_("You have no such subscription."))
        return Response(status=204)


@extend_schema(tags=["accounts"], responses=s.WebhookShape)
class WebhookViewSet(GenericViewSet[Any]):
    @operation("list_webhooks")
    def list(self, request: Request) -> Response:
        """The addresses that get the caller's notices."""
        page = self.paginate_queryset(user_of(request).webhooks.order_by("created_at", "id")) or []
        return self.get_paginated_response([s.present_webhook(row) for row in page])

    @extend_schema(request=s.NewWebhookSerializer, responses={201: s.WebhookWithSecretShape})
    @operation("create_webhook", {403: ["full_users_only"], 429: ["limit_reached"]})
    def create(self, request: Request) -> Response:
        """Have the caller's notices posted to an address, signed as Standard Webhooks specifies."""
        require_full(user_of(request))  # Before the address is looked up.
        row = webhooks.add(user=user_of(request), **parse(s.NewWebhookSerializer, request.data))
        shown = s.present_webhook(row) | {"secret": row.secret}
        return Response(s.WebhookWithSecretShape(**shown), 201)

    @operation("delete_webhook")
    def destroy(self, request: Request, id: UUID) -> Response:
        """Delete a webhook, and all that waits for it."""
        webhooks.remove(user=user_of(request), id=id)
        return Response(status=204)

    @extend_schema(responses=page_of(s.DeliveryShape))
    @operation("list_webhook_deliveries")
    def deliveries(self, request: Request, id: UUID) -> Response:
        """A webhook's last 50 messages, newest first."""
        rows = webhooks.recent_deliveries(webhooks.find(user=user_of(request), id=id))
        page = self.paginate_queryset(rows) or []
        return self.get_paginated_response([s.present_delivery(row) for row in page])

    @extend_schema(request=None, responses={202: s.DeliveryShape})
    @operation("test_webhook", {429: ["limit_reached"]})
    def test(self, request: Request, id: UUID) -> Response:
        """Send a message of type `test`. If it arrives, a webhook that was off is on again."""
        return Response(s.present_delivery(webhooks.send_test(user=user_of(request), id=id)), 202)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest) -> HttpResponse:
    """Only a POST acts, as RFC 8058 asks, because mail scanners follow every link."""
    user = emails.reader_of(request.GET.get("token", ""))
    if user and request.method == "POST":
        emails.choose(user=user, email=False)
    language = language_of(user.language if user else None, translation.get_language())
    with translation.override(language):
        return render(request, "unsubscribe.html", {"reader": user}, status=200 if user else 404)
