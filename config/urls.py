from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from compat.yahtzee.views import login_example
from notifications.views import unsubscribe
from server.play.views import SocketViewSet
from server.site.schema.views import FullSchemaView, v1_schema
from web.site import SiteViewSet

schema = FullSchemaView.as_view()

urlpatterns = [
    path("api/v1/", include("games.urls")),
    path("api/v1/", include("invites.urls")),
    path("api/v1/", include("leaderboard.urls")),
    path("api/v1/", include("accounts.urls")),
    path("api/v1/", include("notifications.urls")),
    path("api/v1/", include("tournaments.urls")),
    path("api/v1/", include("chat.urls")),
    path("api/v1/site", SiteViewSet.as_view({"get": "retrieve"})),
    path("api/v1/socket", SocketViewSet.as_view({"get": "retrieve"})),
    path("api/v1/schema", v1_schema),
    path("api/schema", schema, name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema")),
    path("api/", include("compat.dice.urls")),
    path("_ah/api/yahtzee/v1/", include("compat.yahtzee.urls")),
    path("login_example.html", login_example),
    path("unsubscribe", unsubscribe),
    path("admin/", admin.site.urls),
    path("", include("compat.gaas.urls")),
    path("", include("web.urls")),
]

handler400 = "server.site.errors.bad_request"
handler403 = "server.site.errors.forbidden"
handler404 = "server.site.errors.not_found"
handler500 = "server.site.errors.server_error"
