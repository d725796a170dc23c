"""The buttons that lead between reviews, lessons, practice and statistics."""

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button
from bot.computer.student import Idea
from bot.i18n.translator import Translator
from bot.wording.shared_buttons import SOLO

IDEA_LESSON = ButtonVerb[Idea]("idea")
PRACTISE = ButtonVerb[()]("practise")
PROGRESS = ButtonVerb[()]("progress")


def lesson_button(tr: Translator, idea: Idea) -> Button:
    return IDEA_LESSON.button(tr("Lesson"), idea)


def practise_button(tr: Translator) -> Button:
    return PRACTISE.button(tr("Practise my mistakes"))


def solo_button(tr: Translator) -> Button:
    return SOLO.button(tr("Play"), style=ButtonStyle.success)
