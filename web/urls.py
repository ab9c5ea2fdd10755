from django.urls import path

from web.messages import catalogue
from web.views import game_page, manifest, shell, welcome_page

urlpatterns = [
    path("", shell, {"page": "home"}),
    path("account", shell, {"page": "account"}),
    path("games/<uuid:id>", game_page),
    path("history", shell, {"page": "history"}),
    path("watch", shell, {"page": "watch"}),
    path("invites/<uuid:id>", shell, {"page": "invite"}),
    path("tournaments", shell, {"page": "tournaments"}),
    path("tournaments/<uuid:id>", shell, {"page": "tournament"}),
    path("leaderboards", shell, {"page": "leaderboards"}),
    path("welcome", welcome_page),
    path("manifest.webmanifest", manifest),
    path("messages/<slug:language>.json", catalogue),
    path("players/<str:username>", shell, {"page": "player"}),
]
