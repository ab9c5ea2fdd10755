"""Plays every built-in game through the client that openapi-python-client generates."""

import sys
from collections.abc import Callable
from typing import TypeVar, assert_never
from uuid import UUID

from parlour_client import AuthenticatedClient, Client
from parlour_client import models as m
from parlour_client.api.accounts import create_guest
from parlour_client.api.games import get_game, get_log, get_record, list_games, make_move
from parlour_client.api.invites import accept_invite, create_invite

T = TypeVar("T")
Game = m.PigGame | m.YahtzeeGame | m.CucumbersGame
Table = m.PigNewInvite | m.YahtzeeNewInvite | m.CucumbersNewInvite
URL = sys.argv[1]
KEEP = [0, 2, 4]


def expect(kind: type[T], answer: object) -> T:
    assert isinstance(answer, kind), answer
    return answer


def guest() -> AuthenticatedClient:
    answer = create_guest.sync(client=Client(URL), body=m.Guest())
    return AuthenticatedClient(URL, token=expect(m.SignedIn, answer).access)


def read(player: AuthenticatedClient, id: UUID) -> Game:
    game = get_game.sync(id, client=player)
    assert isinstance(game, Game), game
    return game


def move(player: AuthenticatedClient, game: Game) -> None:
    assert game.you
    body = choose(game)
    body.move = game.you.moves
    played = make_move.sync(game.id, client=player, body=body)
    assert isinstance(played, m.PigPlayed | m.YahtzeePlayed | m.CucumbersPlayed), played
    assert played.entry.action, played
    assert played.entry.action.type_ == body.action.type_
    if isinstance(body.action, m.YahtzeeRollAction) and body.action.keep:
        played = expect(m.YahtzeePlayed, played)
        before, after = (
            expect(m.YahtzeeGame, moment).state.cards[game.you.seat].dice or []
            for moment in (game, played.game)
        )
        assert [before[place] for place in KEEP] == [after[place] for place in KEEP]
        assert expect(m.YahtzeeRollAction, played.entry.action).keep == KEEP


def choose(game: Game) -> m.Move:
    assert game.you
    if game.kind == "pig":
        return m.Move(m.PigHoldAction() if game.state.round_score >= 10 else m.PigRollAction())
    if game.kind == "cucumbers":
        assert game.you.legal_actions[0].card in (game.state.hand or [])
        return m.Move(game.you.legal_actions[0])
    if game.kind == "yahtzee":
        rolls = game.state.cards[game.you.seat].rolls
        if rolls < 2:
            return m.Move(m.YahtzeeRollAction(keep=KEEP) if rolls else m.YahtzeeRollAction())
        boxes = [a for a in game.you.legal_actions if isinstance(a, m.YahtzeeScoreAction)]
        return m.Move(max(boxes, key=lambda box: box.points or 0))
    assert_never(game)


def refusal(player: AuthenticatedClient, game: Game) -> m.MakeMoveProblemCode:
    answer = make_move.sync(game.id, client=player, body=choose(game))
    return expect(m.MakeMoveProblem, answer).code


def play(
    players: list[AuthenticatedClient], table: Table, is_as_asked: Callable[[Game], bool]
) -> UUID:
    opened = create_invite.sync(client=players[0], body=table)
    assert isinstance(opened, m.PigInvite | m.YahtzeeInvite | m.CucumbersInvite), opened
    invite = accept_invite.sync(opened.id, client=players[1], body=m.Accept())
    assert isinstance(invite, m.PigInvite | m.YahtzeeInvite | m.CucumbersInvite), invite
    assert invite.game, invite
    game = first = read(players[0], invite.game)
    assert (invite.options, is_as_asked(game)) == (game.options, True)
    seat = 0
    while game.status == m.GameStatus.ACTIVE:
        if game.seats[seat].awaiting:
            if game.seq == 0:
                first = game
            if game.seq == 0 and not game.seats[1 - seat].awaiting:
                assert refusal(players[1 - seat], game) == m.MakeMoveProblemCode.NOT_YOUR_TURN
            move(players[seat], game)
        else:
            seat = 1 - seat
        game = read(players[seat], game.id)
    assert game.end_reason == m.GameEndReason.COMPLETED
    assert refusal(players[0], first) == m.MakeMoveProblemCode.GAME_OVER
    print(f"Python played {game.kind} in {game.seq} moves.")
    return game.id


def main() -> None:
    players = [guest(), guest()]
    short = m.PigOptions(winning_score=20)
    forced = m.YahtzeeOptions(joker=m.YahtzeeOptionsJoker.FORCED, same_dice=False)
    play(
        players,
        m.PigNewInvite(options=short, open_seats=1),
        lambda game: game.kind == "pig" and game.options.winning_score == 20,
    )
    play(players, m.CucumbersNewInvite(open_seats=1), lambda game: game.kind == "cucumbers")
    yahtzee = play(
        players,
        m.YahtzeeNewInvite(options=forced, open_seats=1),
        lambda game: game.kind == "yahtzee" and game.options == forced,
    )

    # A page of the log names no kind, and Pig has a `roll` too.
    log = expect(m.PaginatedEntryList, get_log.sync(yahtzee, client=players[0])).results
    assert expect(m.AnyRollAction, log[2].action).keep == KEEP
    record = expect(m.YahtzeeRecord, get_record.sync(yahtzee, client=players[0]))
    assert expect(m.YahtzeeRollAction, record.log[2].action).keep == KEEP
    games = expect(m.PaginatedGameList, list_games.sync(client=players[0])).results
    assert [type(game) for game in games] == [m.YahtzeeGame, m.CucumbersGame, m.PigGame]

    gone = games[0].to_dict() | {"available": False, "state": {}}
    newer = games[0].to_dict() | {"kind": "go"}
    page = m.PaginatedGameList.from_dict({"results": [gone, newer], "next": None})
    assert [type(game) for game in page.results] == [m.OtherGame, m.OtherGame]


main()
