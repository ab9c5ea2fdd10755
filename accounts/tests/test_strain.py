import time

import pytest
import time_machine

from accounts import tokens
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
