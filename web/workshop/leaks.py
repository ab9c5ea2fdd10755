"""Runs the secrecy checks of `check_game` on the position shown, and on the moves up to it."""

from collections.abc import Iterator
from itertools import pairwise

from games.rules import secrecy, wire
from games.rules.engine import Progress
from games.rules.samples import Moment, Sample, SeededChance
from web.workshop.playback import Playback
from web.workshop.shapes import Leak


def in_playback(played: Playback) -> list[Leak]:
    """It finds none in a game with no `disguise`, which is what says which things are secret."""
    table = played.table
    if table.game.disguise is None:
        return []
    sample = Sample(table.game, table.options, table.seats, played.script.seed)
    found: dict[tuple[int | None, str], Leak] = {}
    for viewer, field, message in _leaks(played, sample):
        found.setdefault((viewer, field), Leak(viewer, message))
    return list(found.values())


def _leaks(played: Playback, sample: Sample) -> Iterator[tuple[int | None, str, str]]:
    log, shown, run = played.table.log, played.moments[-1].match, played.table.match.guard.run
    # At the end a game may reveal everything.
    for viewer in () if shown.over else sample.viewers:
        if field := run(secrecy.leak_in_view, sample, shown, viewer):
            yield viewer, field, f"The view shows a secret in `{field}`."
    if field := run(secrecy.leak_in_start, sample, Progress(played.start, log[0]["events"])):
        yield None, field, f"The events of the start show a secret in `{field}`."
    for before, after in pairwise(played.moments):
        if not (entry := log[after.seq])["action"]:
            continue
        # Made again, since the check compares it with the same move under the sample's luck.
        action = wire.parse_action(sample.game, entry["action"])
        progress = before.match.play(entry["seat"], action, SeededChance(sample.seed))
        made = Moment(entry["seat"], action, *progress)
        for viewer in sample.viewers:
            if field := run(secrecy.leak_in_move, sample, before.match, made, viewer):
                yield viewer, field, f"The events of move {after.seq} show a secret in `{field}`."
