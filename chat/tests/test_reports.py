"""Reports' copies, what the staff can do, and what is exported, deleted and cleaned up."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.utils import timezone

from accounts import removal
from accounts.models import Report
from chat import demo
from chat.models import Conversation, Message, ReportedMessage
from chat.tests.helpers import heard, id_of, mark, say
from config.tests.api import Api, faulty_fields, refusal
from config.tests.test_admin import page
from config.tests.test_moderation import act, moderator  # noqa: F401 (a fixture)
from games.models import Game
from server.ops.cleanup import DAY, USUAL_DAYS, clean
from tournaments.models import Tournament

pytestmark = pytest.mark.usefixtures("moderator")


def report(reporter, username, path, **body):
    where = {"game" if "games" in path else "tournament": id_of(path)}
    made = reporter.send_json("/reports", 201, username=username, reason="Rude", **where, **body)
    return Report.objects.get(pk=made["id"])


def copied(made):
    return [(copy.username, copy.text or copy.phrase) for copy in made.messages.all()]


def in_days(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def clean_up():
    list(clean({name: days * DAY for name, days in USUAL_DAYS.items()}))


def test_staff_read_a_reports_copy_and_nothing_else(client, ana, ben, game):
    say(ana, game, phrase="good_luck")
    say(ben, game, "<script>You fool</script>")
    ana.post("/blocks", json={"username": "ben"})
    made = report(ana, "ben", game)
    say(ben, game, "Said later")
    assert copied(made) == [("ana", "good_luck"), ("ben", "<script>You fool</script>")]
    for url in (page(made), page(made.messages.last()), "/admin/chat/reportedmessage/?q=ben"):
        shown = client.get(url).text
        assert "&lt;script&gt;You fool" in shown
        assert "Said later" not in shown
    assert client.get("/admin/chat/message/").status_code == 404


def test_only_somebody_in_the_conversation_can_hand_it_over(ana, ben, cleo, game, tournament):
    say(ben, game, "Private")
    say(ben, tournament, "Private")
    assert copied(report(cleo, "ben", game)) == []
    assert copied(report(Api.new_user(), "ben", tournament)) == []
    assert copied(report(ana, "ben", game, chat=False)) == []


def test_a_tournament_is_reported_even_if_the_writer_has_left_it(ben, cleo, game, tournament):
    say(ben, tournament, "Bye, losers")
    ben.send_json(f"{tournament}/leave")
    assert copied(report(cleo, "ben", tournament)) == [("ben", "Bye, losers")]
    body = {"reason": "Rude", "tournament": id_of(tournament)}
    for wrong in ({"username": Api.new_user().name}, {"username": "ben", "game": id_of(game)}):
        assert faulty_fields(cleo.post("/reports", json=body | wrong)) == {"tournament"}
    unknown = body | {"username": "ben", "tournament": id_of(game)}
    assert refusal(cleo.post("/reports", json=unknown)) == (404, "not_found")
    assert Report.objects.count() == 1


def test_a_removed_message_leaves_the_conversation_but_not_the_report(client, ana, ben, game):
    say(ben, game, "You fool", key="k")
    say(ben, game, "Sorry")
    made = report(ana, "ben", game)
    act(client, made.messages.first(), "remove")
    assert heard(ana, game) == heard(ben, game) == ["Sorry"]
    assert say(ben, game, "You fool", key="k")["text"] is None
    assert [(copy.text, copy.removed) for copy in made.messages.all()] == [
        ("You fool", True),
        ("Sorry", False),
    ]
    entry = LogEntry.objects.get()
    assert (entry.user, entry.change_message) == (client.user, "Remove. Reason: Because")
    assert "fool" not in entry.object_repr


def test_a_muted_user_reads_but_does_not_write_until_it_ends(client, ana, ben, game):
    say(ana, game, "Hello")
    act(client, ben.user, "mute", days=2)
    assert refusal(ben.post(f"{game}/chat", json={"phrase": "hello"})) == (403, "muted")
    assert heard(ben, game) == ["Hello"]
    assert ben.fetch(f"{game}/chat/state")["muted_until"]
    assert LogEntry.objects.get().change_message == "Mute (days: 2). Reason: Because"
    with in_days(3):
        say(Api.of(ben.user), game, "Back")
    act(client, ben.user, "unmute")
    say(ben, game, "Back early")


def test_resolving_a_report_can_mute(client, ana, ben, game):
    act(client, report(ana, "ben", game), "resolve", mute=7)
    assert refusal(ben.post(f"{game}/chat", json={"text": "Hi"})) == (403, "muted")
    assert sorted(LogEntry.objects.values_list("change_message", flat=True)) == [
        "Mute (days: 7). Reason: Because",
        "Resolve (mute: 7). Reason: Because",
    ]


def test_nobody_judges_their_own_messages(client, ana, ben, cleo, tournament):
    say(ben, tournament, "From Ben")
    say(cleo, tournament, "From Cleo")
    about_ben, about_cleo = report(ana, "ben", tournament), report(ana, "cleo", tournament)
    ben.user.is_staff = True
    ben.user.muted_until = timezone.now() + DAY
    ben.user.save()
    ben.user.groups.add(Group.objects.get(name="Moderators"))
    assert act(client, about_ben.messages.first(), "remove").status_code == 403

    ben.user.is_superuser = True
    ben.user.save()
    client.force_login(ben.user, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    for row, name in [
        (about_cleo.messages.first(), "remove"),
        (about_ben.messages.last(), "remove"),
        (ben.user, "mute"),
        (ben.user, "unmute"),
    ]:
        assert act(client, row, name, days=1).status_code == 403
    assert heard(ana, tournament) == ["From Ben", "From Cleo"]


def test_an_export_has_the_users_own_messages_only(ana, ben, game):
    sent = say(ana, game, "Mine")
    say(ben, game, "Theirs")
    mark(ana, game, seen=2)
    export, where = ana.fetch("/me/export"), {"game": id_of(game), "tournament": None}
    assert export["chat_messages"] == [
        where
        | {"seq": 1, "text": "Mine", "phrase": "", "key": "", "at": sent["at"], "removed": False}
    ]
    assert export["chat_bookmarks"] == [where | {"seen": 2, "allow_text": False}]


def test_only_an_open_report_outlives_the_writers_account(client, ana, ben, game):
    say(ana, game, "Hello")
    say(ben, game, "You fool")
    resolved, still_open = report(ana, "ben", game), report(ana, "ben", game)
    act(client, resolved, "resolve")
    removal.erase(user=ben.user)
    assert heard(ana, game) == ["Hello"]
    assert copied(resolved) == [("ana", "Hello")]
    assert copied(still_open) == [("ana", "Hello"), ("ben", "You fool")]
    act(client, still_open, "resolve")
    assert copied(still_open) == [("ana", "Hello")]


def test_a_conversation_goes_90_days_after_the_end(client, ana, ben, game, tournament):
    say(ben, game, "Hello")
    say(ben, tournament, "Hello")
    resolved, still_open = report(ana, "ben", game), report(ana, "ben", tournament)
    act(client, resolved, "resolve")
    with in_days(20):
        Api.of(ana.user).resign(id_of(game))
        assert Api.of(ana.user).delete(tournament).status_code == 204
    with in_days(109):
        clean_up()
        assert Message.objects.count() == 2
    with in_days(111):
        clean_up()
        assert (Conversation.objects.count(), Message.objects.count()) == (0, 0)
        for path in (game, tournament):
            answer = Api.of(ana.user).post(f"{path}/chat", json={"text": "Anybody?"})
            assert refusal(answer) == (403, "no_chat")
    assert [copy.report for copy in ReportedMessage.objects.all()] == [still_open]


def test_the_demo_talks_once(ana, ben, cleo, game, tournament):
    for _ in range(2):
        demo.talk(Game.objects.all(), Tournament.objects.all(), [cleo.user, ben.user, ana.user])
    assert heard(ben, game) == list(demo.IN_A_GAME)
    assert heard(ben, tournament) == list(demo.IN_A_TOURNAMENT)
