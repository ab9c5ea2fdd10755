import time

import pytest
import time_machine

from accounts import hashers, tokens
from accounts.models import User
from core.api.refusals import Unauthorized


def test_a_token_from_a_faster_clock_has_leeway(ana):
    def issued_in(seconds):
        with time_machine.travel(time.time() + seconds):
            return tokens.open_session(User.objects.get())

    assert tokens.check(tokens.AccessToken, issued_in(5).access)[0].username == "ana"
    early = issued_in(3600)
    with pytest.raises(Unauthorized):
        tokens.read(tokens.AccessToken, early.access)
    assert tokens.check(tokens.AccessToken, tokens.rotate(early.refresh)[1].access)


def test_a_hash_rests_after_another_only_while_the_process_is_busy(monkeypatch):
    glances, pacer = [True, True, False, True], hashers.Pacer()
    monkeypatch.setattr(hashers, "_process_is_busy", lambda: glances.pop(0))
    monkeypatch.setattr(hashers, "REST_PER_CPU_SECOND", 10**9)
    assert pacer.run(lambda: sum(range(10**6)) and len(glances)) == 4
    assert pacer.run(len, glances) == 1
