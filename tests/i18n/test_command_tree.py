"""The commands as they are registered, held to Discord's limits and naming rules."""

import re

import discord
import pytest

from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import COMMAND_IN_TEXT
from tests.i18n.speaking import SAMPLES, SHIPPED, source, write_catalogue

NAME = re.compile(r"[-\w]{1,32}")


def registered(env):
    (tree,) = (request.json for request in env.http_requests if request.path.endswith("/commands"))
    return tree


def nodes(node):
    yield node
    for child in (*node.get("options", ()), *node.get("choices", ())):
        yield from nodes(child)


def versions(node, field):
    return [node[field], *node.get(f"{field}_localizations", {}).values()] if field in node else []


def size(command):
    """Discord counts the longest version of each name and description, and each value."""
    texts = (versions(node, key) for node in nodes(command) for key in ("name", "description"))
    values = (str(node["value"]) for node in nodes(command) if "value" in node)
    return sum(max(map(len, each), default=0) for each in texts) + sum(map(len, values))


def check_tree(tree, catalogues):
    locales = {locale.value for locale in discord.Locale if catalogues.match(locale.value)}
    assert set(catalogues.files) <= locales
    for command in tree:
        assert size(command) <= 8000
        is_slash = command["type"] == 1
        assert not (is_slash and command.get("name_localizations"))
        for node in nodes(command):
            is_choice, name = "value" in node, node["name"]
            assert len(node.get("choices", ())) <= 25
            if not (node is command and is_slash) and name not in catalogues.names.values():
                assert set(node.get("name_localizations", ())) == locales, name
            if node.get("description"):
                assert set(node.get("description_localizations", ())) == locales, name
                assert all(0 < len(text) <= 100 for text in versions(node, "description"))
            for text in versions(node, "name"):
                assert 0 < len(text) <= (100 if is_choice else 32)
                assert is_choice or not is_slash or (NAME.fullmatch(text) and text == text.lower())
            for locale in locales:
                options = node.get("options", ())
                names = [n for o in options for n in {o["name"], o["name_localizations"][locale]}]
                assert len(names) == len(set(names))


@pytest.mark.tuning(catalogues=SHIPPED)
async def test_the_tree_is_whole_and_within_limits_in_every_language(env):
    check_tree(registered(env), SHIPPED)


class TestWithEverySentenceTranslated:
    @pytest.fixture
    def tuning(self, tuning, tmp_path):
        write_catalogue(tmp_path, "es-ES")
        return tuning._replace(catalogues=Catalogues(tmp_path))

    async def test_no_word_of_the_tree_escapes_extraction(self, env, tuning):
        tree = registered(env)
        check_tree(tree, tuning.catalogues)
        tree[0]["options"][0]["name_localizations"]["es-419"] = "Two Words"
        with pytest.raises(AssertionError):
            check_tree(tree, tuning.catalogues)


@pytest.mark.tuning(catalogues=SAMPLES)
async def test_names_descriptions_and_choices_are_translated(env):
    found = {node["name"]: node for command in registered(env) for node in nodes(command)}
    assert found["settings"]["name_localizations"] == {"de": "einstellungen"}
    assert found["solo"]["description_localizations"] == {"de": "Spiel sofort gegen den Computer"}
    assert found["Same as Discord"]["name_localizations"] == {"de": "Wie Discord"}
    assert found["Deutsch"]["value"] == "de"


async def test_every_command_that_a_sentence_names_exists(env):
    options = {}
    for command in registered(env):
        options[f"/{command['name']}"] = set()
        for sub in command.get("options", ()):
            options[f"/{command['name']} {sub['name']}"] = {n["name"] for n in nodes(sub)}
    named = {found for entry in source() for found in COMMAND_IN_TEXT.findall(str(entry.id))}
    assert len(named) > 5
    for group, rest in named:
        subcommand = "".join(f" {word}" for word in rest.split()[:1])
        assert set(re.findall(r"(\w+):", rest)) <= options[group + subcommand]
