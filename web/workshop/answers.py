"""The answer to one question from the page. It runs in a process of its own: see `children`."""

from importlib import import_module

import msgspec

from core.api.codec import dumps
from games.api.presenters import present_rules
from games.api.unsaved import present_table
from games.rules import Game, guard, registry, wire
from games.rules.engine import PLAIN_GUARD
from games.rules.interface import AnyGame
from games.rules.sources import Source
from web.workshop import files, leaks, playback, problems, saved_tests, scripts
from web.workshop.playback import Playback
from web.workshop.problems import BadInput
from web.workshop.shapes import Answer, Position, Question, Script, Viewer

IMPORT_SECONDS = 8


def answer(source: Source, body: bytes, saving: bool) -> bytes:
    guard.stop_overruns()
    so_far = Answer()
    try:
        question, game = _read(body), PLAIN_GUARD.run(_load, source, seconds=IMPORT_SECONDS)
        (save if saving else show)(source, game, question, so_far)
    except Exception as error:
        so_far.problem = problems.describe(error, source)
    return dumps(so_far)


def _read(body: bytes) -> Question:
    try:
        return msgspec.json.decode(body, type=Question)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInput(f"The workshop cannot use this: {error}.") from None


def _load(source: Source) -> AnyGame:
    if not isinstance(getattr(import_module(source.module), "GAME", None), Game):
        raise BadInput(f"{source.path} has no GAME. It must define or import `GAME = Game(...)`.")
    return registry.use_only(source.module)


def show(source: Source, newest: AnyGame, question: Question, answer: Answer) -> None:
    """Fills in the answer, which keeps what it has by then if this raises."""
    answer.rules = present_rules(newest)
    script = question.script or Script()
    if question.record is not None:
        script = scripts.of_record(question.record, newest)
    elif question.sample is not None:
        script = scripts.of_sample(question.sample, newest)
    if (game := _rules_for(script, newest)) is not newest:
        answer.rules = present_rules(game)
    answer.bots = playback.bot_levels(game)
    played = playback.play(problems.with_checked_results(game), script, question.at)
    answer.script, answer.differs = played.script, played.differs
    if played.failure:
        answer.problem = problems.describe(played.failure, source, len(played.table.log))
    answer.position = _position(played)
    if not answer.problem:
        answer.position.leaks = leaks.in_playback(played)


def save(source: Source, newest: AnyGame, question: Question, answer: Answer) -> None:
    script = question.script or Script()
    script.steps = script.steps[: question.at]
    played = playback.play(_rules_for(script, newest), script)
    if played.failure:
        answer.problem = problems.describe(played.failure, source, len(played.table.log))
        return
    answer.saved = str(saved_tests.write(files.tests_folder(source), question.name, played))


def _rules_for(script: Script, newest: AnyGame) -> AnyGame:
    if not registry.has(newest.kind, script.version):
        raise BadInput(
            f"This game was played by version {script.version} of the rules. The code here is "
            f"version {newest.version}, and its EARLIER does not have that one."
        )
    return registry.get(newest.kind, script.version)


def _position(played: Playback) -> Position:
    table, (at, match, dice_left) = played.table, played.moments[-1]
    log = table.log[: at + 1]
    viewers = [
        Viewer(seat, *present_table(match, table.options, log, seat))
        for seat in [*range(table.seats), None]
    ]
    last, state = len(table.log) - 1, wire.dump(match.state)
    return Position(at, last, state, log[-1]["events"], dice_left, viewers, leaks=[])
