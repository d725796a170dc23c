import bot.app  # noqa: F401
from bot.chat.incoming.buttons import VERBS


def test_a_button_whose_first_argument_is_a_match_says_so_by_its_type():
    for verb in VERBS.values():
        assert verb.names_match == (verb.function.__code__.co_varnames[2:3] == ("match_id",))
