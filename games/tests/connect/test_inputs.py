import pytest

from games.connect.inputs import CannotPlay, origin_of, token_of, tournaments_in

ID = "0b9e4c1a-7d52-4f0e-9a3b-5c6d7e8f9a0b"


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("http://127.0.0.1:8000/", "http://127.0.0.1:8000"),
        (" HTTPS://Games.Example.org/api/v1/ ", "https://games.example.org"),
        (f"https://games.example.org:443/tournaments/{ID}#top", "https://games.example.org"),
        ("http://ana:secret@games.example.org", "http://games.example.org"),
        ("games.example.org/api/v1", "https://games.example.org"),
        ("games.example.org:443", "https://games.example.org"),
        ("teacher.lan:8000", "http://teacher.lan:8000"),
        ("LocalHost", "http://localhost"),
        ("192.168.1.20", "http://192.168.1.20"),
        ("[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, origin):
    assert origin_of(typed) == origin


@pytest.mark.parametrize(
    "typed", ["", "http://", "ftp://example.org", "host:port", "host:99999", "a..b", "./bot.py"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(CannotPlay, match="is not a server's address"):
        origin_of(typed)


@pytest.mark.parametrize(
    "typed",
    [
        ID.upper(),
        ID.replace("-", ""),
        f" <http://192.168.1.20:8000/tournaments/{ID}/?round=2#top>. ",
        f"https://games.example.org/account?next=%2Ftournaments%2F{ID}#join=code",
    ],
)
def test_a_tournament_is_found_in_what_people_paste(typed):
    assert tournaments_in(typed) == [ID]


@pytest.mark.parametrize("typed", ["parlour_a.b-c\r\n", ' "parlour_a.b-c"', "Bearer parlour_a.b-c"])
def test_a_token_is_taken_as_people_paste_it(typed):
    assert token_of(typed) == "parlour_a.b-c"


@pytest.mark.parametrize("typed", ["parlour_a\nb", "parlour_…"])
def test_what_is_no_token_is_refused_and_not_repeated(typed):
    with pytest.raises(CannotPlay, match=r"^PARLOUR_TOKEN is not a token\. [\w ,]+\.$"):
        token_of(typed)
