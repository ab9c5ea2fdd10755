"""How the lines of `.env` are read."""

import os

import pytest

from config.environment import SettingError, load_env_file

VALUES = [
    ("pa$word$$x${HOME}#1 ", "pa$word$$x${HOME}#1"),
    (" two words # mine", "two words"),
    (" # none", ""),
    ("#1", "#1"),
    ("it's\\n", "it's\\n"),
    (r"'a\\b\' # it's mine", "a\\\\b\\"),
    (r'"a\\b\n\t\a\$\"" # "mine"', r'a\b\n\ta$"'),
    ("\"'a$b'\"", "'a$b'"),
]


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"PARLOUR_ENV_FILE": str(tmp_path / ".env")})
    return tmp_path / ".env"


@pytest.mark.parametrize(("written", "meant"), VALUES)
def test_a_value_means_the_same_in_the_file_and_from_compose(env_file, written, meant):
    env_file.write_text(f"IN_FILE=old\nIN_FILE={written}\nPASSED=loses\n")
    os.environ.update(PARLOUR_IN_COMPOSE="on", PASSED=written)
    load_env_file()
    assert (os.environ["IN_FILE"], os.environ["PASSED"]) == (meant, meant)


@pytest.mark.parametrize(
    "line", ["PORT", "PORT 80", "MY-PORT=80", "A='open", "A='a'#b'", "=1", "A=\0"]
)
def test_a_bad_line_is_named(env_file, line):
    env_file.write_text(f"# Mine\n{line}\nB='closed'\n")
    with pytest.raises(SettingError, match=r"Line 2 of .* is not NAME=value"):
        load_env_file()


def test_unmatched_quotes_are_refused_under_compose_too(env_file):
    os.environ.update(PARLOUR_IN_COMPOSE="on", POSTGRES_PASSWORD="'as written", JWT_SECRET="'it's'")
    with pytest.raises(SettingError, match="value of JWT_SECRET"):
        load_env_file()
