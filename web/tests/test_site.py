"""A club's own name and welcome."""

import pytest

from config.tests.api import Api

NAME = "Ann & Bo's <Club>"
ESCAPED = "Ann &amp; Bo&#x27;s &lt;Club&gt;"
TEXT = "# House rules\n\nAsk **Zoë**. <script>alert(1)</script> [x](javascript:alert(1))\n"


@pytest.fixture
def club(settings, tmp_path, db):
    settings.SITE_NAME, settings.WELCOME_FILE = NAME, tmp_path / "welcome.md"
    settings.WELCOME_FILE.write_text(TEXT, encoding="utf-8")
    return settings


def test_anybody_can_ask_what_the_server_is(club, anyone):
    assert anyone.fetch("/site") == {
        "name": NAME,
        "members_only": False,
        "chat": "on",
        "languages": ["en", "zh-hant"],
        "providers": [],
    }


@pytest.mark.parametrize("path", ["/", "/account", "/welcome", "/no-such-page"])
def test_every_page_has_the_name_as_text_and_links_to_the_welcome(club, client, path):
    page = client.get(path).text
    assert f"{ESCAPED}</title>" in page
    assert f'<a href="/welcome">About {ESCAPED}</a>' in page
    assert "<Club>" not in page


def test_the_manifest_has_the_name(club, client):
    assert client.get("/manifest.webmanifest").json()["name"] == NAME


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_welcome_is_markdown_with_no_html_however_it_was_saved(club, client, encoding):
    club.WELCOME_FILE.write_text(TEXT, encoding=encoding, newline="\r\n")
    for path in ("/", "/welcome"):
        page = client.get(path).text
        assert "<h2>House rules</h2>\n<p>Ask <strong>Zoë</strong>. &lt;script&gt;" in page
        assert 'href="javascript' not in page


def test_a_welcome_that_has_gone_breaks_no_page(club, client):
    club.WELCOME_FILE.unlink()
    assert [client.get(path).status_code for path in ("/", "/welcome")] == [200, 404]


def test_a_welcome_in_another_encoding_is_named_in_the_log_and_not_garbled(club, client, caplog):
    club.WELCOME_FILE.write_text(TEXT, encoding="cp1252")
    assert "House rules" not in client.get("/").text
    assert "PARLOUR_WELCOME cannot be read as UTF-8" in caplog.text


def test_a_server_takes_its_name_for_the_admin_and_refuses_a_welcome_that_is_not_there(site):
    refused = site.run("check", PARLOUR_WELCOME="no-such-file.md")
    assert "PARLOUR_WELCOME must name a file" in refused.stderr
    url = site.serve(PARLOUR_NAME=NAME).url
    assert f"| {ESCAPED}</title>" in Api(url).get(f"{url}/admin/login/").text
