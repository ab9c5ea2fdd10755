"""Friends on a real server, whose site and play processes share only the database."""

from accounts.tests.test_friends import ask, listed
from config.tests.api import Api
from config.tests.servers import eventually
from config.tests.sockets import Socket
from config.tests.streams import Stream


def test_open_pages_hear_of_a_request_and_an_acceptance_and_count_as_online(server):
    ana, ben = Api.register(server.url, "ana"), Api.register(server.url, "ben")
    stream = Stream(ana, "/me/stream")
    with Socket(server.url) as socket:
        socket.ok("hello", token=ben.token)
        ask(ana, ben)
        assert socket.notice() == {"type": "friend_request", "user": ben.fetch("/users/ana")}
        ask(ben, ana)
        assert next(stream) == {"type": "friend_accepted", "user": ana.fetch("/users/ben")}
        online = [("ben", "friend", True), ("ana", "friend", True)]
        eventually(lambda: listed(ana) + listed(ben) == online)
    stream.close()
