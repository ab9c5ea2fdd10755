import jwt
import pytest

from config import secret_keys
from config.environment import SettingError
from config.tests.api import Api

STRONG, OTHER = "0123456789abcdef" * 2, "fedcba9876543210" * 2
SAMPLE = "your-secret-key-change-this-in-production"
WEAK = ["abc", SAMPLE, "k" * 64, STRONG[:31], "Please_CHANGE_ME_before_you_go_live_1"]


@pytest.mark.parametrize("weak", WEAK)
def test_a_weak_jwt_secret_is_mixed_with_the_secret_key(monkeypatch, weak):
    monkeypatch.setenv("JWT_SECRET", weak)
    keys = {weak, STRONG, secret_keys.token_key(STRONG), secret_keys.token_key(OTHER)}
    monkeypatch.setenv("JWT_SECRET", f"{weak[1:]}k!"[:20])
    assert len(keys | {secret_keys.token_key(STRONG)}) == 5


def test_a_strong_jwt_secret_signs_as_it_is_so_that_tokens_outlast_an_upgrade(monkeypatch):
    assert secret_keys.token_key(STRONG) == STRONG
    monkeypatch.setenv("JWT_SECRET", OTHER)
    assert secret_keys.token_key(STRONG) == OTHER


@pytest.mark.parametrize("weak", WEAK)
def test_a_weak_secret_key_is_refused_wherever_it_is(monkeypatch, tmp_path, weak):
    (file := tmp_path / "secret_key").write_text(weak)
    with pytest.raises(SettingError, match=f"{file} can be guessed.* delete it"):
        secret_keys.secret_key(file)
    monkeypatch.setenv("SECRET_KEY", weak)
    with pytest.raises(SettingError, match=r"SECRET_KEY can be guessed.* unset it"):
        secret_keys.secret_key(file)


def test_a_server_with_the_sample_secret_starts_and_refuses_tokens_signed_by_it(site):
    ana = Api.register(site.serve(JWT_SECRET=SAMPLE).url, "ana")
    forged = jwt.encode(jwt.decode(ana.token, options={"verify_signature": False}), SAMPLE)
    statuses = [Api(ana.root, token=token).get("/me").status_code for token in (ana.token, forged)]
    assert statuses == [200, 401]


@pytest.mark.parametrize(
    ("unsafe", "cause"),
    [
        ({"SECRET_KEY": "abc"}, "Error: SECRET_KEY can be guessed"),
        ({"DEBUG": "on", "PUBLIC_URL": "https://play.example.org"}, "Error: DEBUG shows secrets"),
    ],
)
def test_a_server_that_would_give_itself_away_does_not_start(site, unsafe, cause):
    refused = site.run("serve", **unsafe)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert refused.stderr.startswith(cause)
