"""A hash with other costs than today's is replaced when its password is next checked."""

import pytest
from django.contrib.auth.hashers import Argon2PasswordHasher, make_password

from accounts.models import User
from accounts.tests.factories import PASSWORD
from accounts.tests.test_passwords import NEW
from accounts.tests.test_sign_in import login
from config.tests.api import expect

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _hash_of_eight_lanes(ana, settings):
    settings.PASSWORD_HASHERS = ["accounts.hashers.Argon2Hasher"]
    User.objects.update(password=make_password(PASSWORD, hasher=Argon2PasswordHasher()))


def test_a_login_leaves_one_lane_of_the_same_cost_and_ends_no_token(ana):
    assert "$m=102400,t=2,p=8$" in User.objects.get().password
    expect(200, login())
    assert "$m=102400,t=2,p=1$" in User.objects.get().password
    assert (ana.get("/me").status_code, login().status_code) == (200, 200)


def test_the_new_hash_is_not_taken_for_another_requests_change(ana):
    ana.send_json("/me/password", 204, password=PASSWORD, new_password=NEW)
    assert (login().status_code, login(password=NEW).status_code) == (401, 200)


def test_the_new_hash_does_not_undo_a_change_made_meanwhile(ana):
    signing_in = User.objects.get()
    User.objects.update(password=make_password(NEW))
    assert signing_in.check_password(PASSWORD)
    assert (login().status_code, login(password=NEW).status_code) == (401, 200)
