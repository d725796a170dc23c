"""Asking before someone is excluded or let back in, and saying that it is done."""

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Card, rows
from bot.i18n.translator import Translator
from bot.wording.shared_buttons import question

# Takes the person, and whether they are to be excluded.
SetExcluded = ButtonVerb[int, bool]


def ask_to_let_in(tr: Translator, verb: SetExcluded, user_id: int, name: str) -> Card:
    text = tr(
        "## Let {name} back in?\nThey can play again, and their results count as if they had never been excluded.",
        name=name,
    )
    return question(tr, text, verb.button(tr("Let back in"), user_id, False))


def exclusion_changed(
    tr: Translator, verb: SetExcluded, user_id: int, name: str, *, excluded: bool
) -> Card:
    text = (
        tr("{name} is excluded, and the ratings have been worked out again.", name=name)
        if excluded
        else tr("{name} may play again, and is back on the boards.", name=name)
    )
    return (text, *rows([verb.button(tr("Undo"), user_id, not excluded)]))
