"""The catalogues, and the command that keeps them current."""

import sys
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.template import Context, Template
from django.utils.translation import override

from core.i18n import catalogues, extraction, gettext, ngettext
from core.i18n.extraction import Source
from games import translations
from games.rules import IllegalAction, registry
from server.ops import checks, messages

LANGUAGES = sorted(folder.name for folder in catalogues.FOLDER.iterdir())
BUILT_IN = sorted(file.parent.name for file in settings.BASE_DIR.glob("games/catalog/*/rules.py"))
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


@pytest.fixture
def spades(monkeypatch):
    if registry.has("spades"):
        yield
        return
    monkeypatch.syspath_prepend(settings.BASE_DIR / "examples/spades")
    game = registry.register_module("parlour_spades")
    yield
    registry.unregister(game)


@pytest.fixture
def local(settings, tmp_path):
    """Writes a file in the data folder's `locale`, as if before the server's start."""
    settings.DATA_DIR = tmp_path

    def restart():
        catalogues.codes.cache_clear()
        catalogues.for_server.cache_clear()

    def write(name, entries, header=HEADER):
        file = tmp_path / "locale" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(header + entries, "utf-8")
        restart()
        return file

    yield write
    restart()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A game as `new_game` writes it, with one more reason and one more word on its board."""
    monkeypatch.chdir(tmp_path)
    call_command("new_game", "Steps", stdout=StringIO())
    folder = tmp_path / "steps/parlour_steps"
    (folder / "more.py").write_text('refusal = IllegalAction("No {card}.", card=7)')
    (folder / "static/more.js").write_text('tn("{count} rung", "{count} rungs", 2)')
    monkeypatch.syspath_prepend(folder.parent)
    game = registry.register_module("parlour_steps")
    yield folder
    registry.unregister(game)
    for name in [name for name in sys.modules if name.startswith("parlour_steps")]:
        del sys.modules[name]


def require_none(shortfalls):
    if shortfalls:
        pytest.fail("\n".join(["Run `make messages`, and translate.", *shortfalls]), pytrace=False)


def run(*arguments):
    call_command("messages", *arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("part", ["client", "server"])
def test_parlours_catalogues_translate_exactly_its_messages(language, part):
    sources = messages.of_client() if part == "client" else messages.of_server()
    files = catalogues.files_of(language, f"{part}.po")
    require_none(extraction.shortfalls(language, sources, files))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", [*BUILT_IN, "spades"])
def test_each_game_translates_exactly_its_messages(spades, language, kind):
    files = translations.files_of(kind, language)
    require_none(extraction.shortfalls(language, messages.of_game(kind), files))
    assert registry.file_of(kind, f"how-to-play.{language}.md")


def test_each_kind_of_shortfall_is_named(local):
    entries = {"Gone": "Parti", "Empty": "", "Hi, {name}": "Salut, {nom}", "Fine": "Bien"}
    file = local(
        "fr/client.po", "".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in entries.items())
    )
    sources = set(map(Source, ["New", "Empty", "Hi, {name}", "Fine"]))
    assert extraction.shortfalls("fr", sources, [file]) == [
        "Missing: New",
        "Obsolete: Gone",
        "Untranslated: Empty",
        f'{file}, line 10: "Hi, {{name}}" must keep its places, which are: {{name}}.',
    ]


def test_a_scripts_messages_are_found_wherever_they_stand(tmp_path):
    (script := tmp_path / "page.js").write_text("""
        // t("A comment")
        const a = t("Outer {inner}", { inner: t('It\\'s inner') }) + format("Not ours");
        const b = `${words.tn("{count} die", "{count} dice", 2)} ${tc("verb", "Score")}`;
    """)
    assert extraction.in_scripts([script]) == {
        Source("Outer {inner}"),
        Source("It's inner"),
        Source(("{count} die", "{count} dice")),
        Source("Score", "verb"),
    }


def test_one_more_folder_is_one_more_language(local, client, anyone):
    local("fr/server.po", 'msgid "There is no such page."\nmsgstr "Page introuvable."')
    local("fr/client.po", 'msgid "Close"\nmsgstr "Fermer"')
    local("fr/games/pig.po", 'msgid "Pig"\nmsgstr "Cochon"')
    local("fr/games/pig.md", "Lancez.", header="")
    french = {"Accept-Language": "fr-CA"}
    assert catalogues.languages()["fr"] == "français"
    assert "Page introuvable." in client.get("/nothing", headers=french).text
    served = client.get("/messages/fr.json").json()
    assert (served["client"], served["games"]) == ({"Close": "Fermer"}, {"pig": {"Pig": "Cochon"}})
    assert served["plurals"][0] == served["plurals"][1] != served["plurals"][2]
    rules = {each["kind"]: each for each in anyone.get("/rules", headers=french).json()["results"]}
    assert (rules["pig"]["name"], rules["pig"]["how_to_play"]) == ("Cochon", "<p>Lancez.</p>\n")
    assert rules["yahtzee"] in anyone.fetch("/rules")["results"]


def test_a_local_correction_prevails(local):
    local("zh-hant/server.po", 'msgid "It is not your turn."\nmsgstr "現在不是你的回合。"')
    with override("zh-hant"):
        assert gettext("It is not your turn.") == "現在不是你的回合。"
        assert gettext("The game is over.") == "對局已經結束。"


@pytest.mark.parametrize(
    "translation",
    ['"Salut, {nom}"', '"Salut"', '"{name} {"', '"{name} {0}"', '"{name.upper}"', '"x"\nnonsense'],
)
def test_a_faulty_translation_gives_english_and_doctor_names_it(local, translation):
    file = local("fr/server.po", f'msgid "Hi, {{name}}"\nmsgstr {translation}')
    with override("fr"):
        assert gettext("Hi, {name}", name="Ana") == "Hi, Ana"
    [warning] = checks.translations_can_be_used()
    assert warning.msg.startswith(str(file))


def test_doctor_names_a_folder_that_is_no_language(local):
    folder = local("French/server.po", "").parent
    assert [fault.split()[0] for fault in messages.faults()] == [str(folder)]
    assert list(catalogues.codes()) == ["en", *LANGUAGES]


def test_plurals_follow_the_files_own_rule_and_may_do_without_the_count(local):
    header = HEADER.rstrip() + '\n"Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
    forms = 'msgstr[0] "un dé"\nmsgstr[1] "{count} dés"'
    local("fr/server.po", f'msgid "{{count}} die"\nmsgid_plural "{{count}} dice"\n{forms}', header)
    with override("fr"):
        assert [ngettext("{count} die", "{count} dice", n) for n in (1, 2)] == ["un dé", "2 dés"]


def test_a_template_keeps_translations_and_values_as_text(local):
    local("fr/server.po", 'msgid "Hi, <a>{name}</a>"\nmsgstr "<b>Salut, <a>{name}</a>"')
    template = Template('{% t "Hi, <a>{name}</a>" href="/me" name=name %}')
    with override("fr"):
        shown = template.render(Context({"name": "<a>{x}"}))
    assert shown == '&lt;b&gt;Salut, <a href="/me">&lt;a&gt;{x}</a>'


def test_a_games_author_gets_a_catalogue_and_keeps_their_translations(package):
    run("steps", "zh_Hant")
    file = package / "locale/zh-hant.po"
    found = {Source.of(message).singular for message in catalogues.parse("zh-hant", file)}
    assert {"Steps", registry.get("steps").summary, "Top", "No {card}.", "{count} rung"} <= found

    text = file.read_text("utf-8").replace(
        '{card}."\nmsgstr ""', '{card}."\nmsgstr "沒有 {card}。"'
    )
    file.write_text(f'{text}\nmsgid "Gone"\nmsgstr "走了"\n', "utf-8")
    assert ": 1 of " in run("steps", "zh-hant")
    assert file.read_text("utf-8") == text
    with override("zh-hant"):
        reasons = [IllegalAction("No {card}.", card=7), IllegalAction("No {set}."), IllegalAction()]
        assert [translations.reason_for("steps", each) for each in reasons] == [
            "沒有 7。",
            "No {set}.",
            "",
        ]
        assert translations.name_of("steps") == "Steps"


def test_an_illegal_moves_reason_is_in_the_movers_language(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    english = ana.move(game, {"type": "score", "box": "chance"}).json()
    ana.headers["Accept-Language"] = "zh-TW"
    chinese = ana.move(game, {"type": "score", "box": "chance"}).json()
    with override("zh-hant"):
        translated = translations.in_words_of("yahtzee", english["detail"])
    assert chinese == english | {"detail": translated} != english


def test_the_command_keeps_translations_and_their_comments(local):
    part = local("fr/client.po", '# Checked\nmsgid "Close"\nmsgstr "Fermer"')
    run("fr", "--local")
    names = {str(file.relative_to(part.parent)) for file in part.parent.rglob("*.po")}
    assert names == {"client.po", "server.po", *(f"games/{k}.po" for k in registry.current())}
    assert '# Checked\nmsgid "Close"\nmsgstr "Fermer"' in part.with_name("client.po").read_text()


def test_the_command_leaves_a_damaged_file_alone(local):
    file = local("fr/games/pig.po", "nonsense")
    with pytest.raises(CommandError, match="cannot be read"):
        run("pig", "fr", "--local")
    assert file.read_text() == HEADER + "nonsense"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["en"], "needs no catalogue"),
        (["../up"], "no language's code"),
        (["pig"], "no language's code"),
        (["chess", "fr"], "There is no game 'chess'"),
    ],
)
def test_the_command_explains_bad_arguments(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)
