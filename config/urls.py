from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from config.compat.yahtzee.views import login_example
from config.ops.personal import PersonalViewSet
from config.server.handshake import SocketViewSet
from config.server.schema_views import FullSchemaView, v1_schema
from notifications.views import unsubscribe

schema = FullSchemaView.as_view()

urlpatterns = [
    path("api/v1/", include("games.urls")),
    path("api/v1/", include("invites.urls")),
    path("api/v1/", include("leaderboard.urls")),
    path("api/v1/", include("accounts.urls")),
    path("api/v1/", include("notifications.urls")),
    path("api/v1/", include("tournaments.urls")),
    path("api/v1/me/export", PersonalViewSet.as_view({"get": "export"}, rate="sign_in")),
    path("api/v1/socket", SocketViewSet.as_view({"get": "retrieve"})),
    path("api/v1/reports", PersonalViewSet.as_view({"post": "report"})),
    path("api/v1/schema", v1_schema),
    path("api/schema", schema, name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema")),
    path("api/", include("config.compat.dice.urls")),
    path("_ah/api/yahtzee/v1/", include("config.compat.yahtzee.urls")),
    path("login_example.html", login_example),
    path("unsubscribe", unsubscribe),
    path("admin/", admin.site.urls),
    path("", include("config.compat.gaas.urls")),
    path("", include("games.pages")),
]

handler400 = "config.server.errors.bad_request"
handler403 = "config.server.errors.forbidden"
handler404 = "config.server.errors.not_found"
handler500 = "config.server.errors.server_error"
