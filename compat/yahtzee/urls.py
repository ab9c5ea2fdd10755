from rest_framework.routers import SimpleRouter

from compat.yahtzee import views

router = SimpleRouter(trailing_slash=False)
router.register("", views.PublicViewSet, "yahtzee")
router.register("auth", views.AuthViewSet, "yahtzee-auth")
router.register("invite", views.InviteViewSet, "yahtzee-invite")
router.register("turn", views.TurnViewSet, "yahtzee-turn")
router.register("game", views.GameViewSet, "yahtzee-game")
router.register("user", views.UserViewSet, "yahtzee-user")

urlpatterns = router.urls
