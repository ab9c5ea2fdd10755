"""What `doctor` and `serve` say about the settings for signing in with a provider."""

import pytest

from server.ops import checks


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("OIDC_CLIENT_ID", "parlour", "Set OIDC_ISSUER too."),
        ("OIDC_NAME", "Hill School", "Set OIDC_ISSUER and OIDC_CLIENT_ID too."),
        ("GOOGLE_CLIENT_ID", "parlour", "Set GOOGLE_CLIENT_SECRET too."),
        (
            "OIDC_MEMBERS",
            "all",
            "It needs OIDC_ISSUER to be a provider of your own, and not Google.",
        ),
    ],
)
def test_a_half_set_provider_is_reported_at_start(settings, name, value, hint):
    setattr(settings, name, value)
    assert hint in [message.hint for message in checks.at_start([])]


def test_only_the_doctor_calls_the_provider(db, provider):
    def errors(messages):
        return [message.msg for message in messages if message.is_serious()]

    assert errors(checks.run(checks.SETTINGS)) == []
    provider.stop()
    assert errors(checks.at_start([])) == []
    assert errors(checks.run(checks.SETTINGS)) == [
        "Nobody can sign in with Hill School: it could not be reached (ConnectError)."
    ]
