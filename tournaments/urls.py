from django.urls import path

from tournaments.views import TournamentViewSet

view = TournamentViewSet.as_view

urlpatterns = [
    path("tournaments", view({"get": "list", "post": "create"})),
    path("tournaments/<uuid:id>", view({"get": "retrieve", "delete": "destroy"})),
    path("tournaments/<uuid:id>/join", view({"post": "join"})),
    path("tournaments/<uuid:id>/leave", view({"post": "leave"})),
    path("tournaments/<uuid:id>/readmit", view({"post": "readmit"})),
    path("tournaments/<uuid:id>/removed", view({"get": "removed"})),
    path("tournaments/<uuid:id>/start", view({"post": "start"})),
    path("tournaments/<uuid:id>/standings", view({"get": "standings"})),
    path("tournaments/<uuid:id>/standings.csv", view({"get": "csv"})),
    path("tournaments/<uuid:id>/pairings", view({"get": "pairings"})),
    path("tournaments/<uuid:id>/record", view({"get": "record"})),
    path("tournaments/<uuid:id>/records", view({"get": "records"})),
]
