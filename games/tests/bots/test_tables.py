from functools import partial

import numpy as np
import pytest

from config.tests.api import at_once
from games.bots.tables import Recipe, Tables

RECIPE = Recipe("test", "ones", lambda name, report: np.ones(50))


def test_a_table_is_built_once_however_many_ask(tmp_path):
    built = at_once(*(partial(Tables(tmp_path).build, RECIPE) for _ in range(5)))
    assert sorted(built) == [False] * 4 + [True]
    assert Tables(tmp_path).get(RECIPE).sum() == 50


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-1] + b"\x01"])
def test_a_damaged_table_is_built_again(tmp_path, damage):
    Tables(tmp_path).build(RECIPE)
    file = Tables(tmp_path).file_of(RECIPE)
    file.write_bytes(damage(file.read_bytes()))
    assert Tables(tmp_path).build(RECIPE)
    assert Tables(tmp_path).get(RECIPE).sum() == 50
