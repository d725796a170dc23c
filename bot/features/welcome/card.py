"""What the bot says when it has joined a server."""

from discord import ButtonStyle

from bot.chat.outgoing.cards import Card, Picture, rows
from bot.i18n.translator import Translator
from bot.puzzles import lesson
from bot.wording import describe, scenes
from bot.wording.shared_buttons import SET_UP_CLUB, SOLO, home_button, learn_button
from bot.wording.text import lines
from renderer.pictures import draw_table
from renderer.scene import TableScene


def welcome_card(tr: Translator) -> Card:
    chain = lesson.POSITIONS[lesson.Topic.RING].chain
    scene = TableScene(scenes.board(tr, chain))
    play = SOLO.button(tr("Play"), style=ButtonStyle.primary)
    return (
        lines(
            "## Bendomino", tr("Dominoes with curved tiles: a tile must match, and it must fit.")
        ),
        Picture("welcome.png", describe.chain_text(tr, chain), draw_table, scene, tr=tr),
        tr("**Play** the computer now, or **Learn** in a minute. `/bendomino home` has the rest."),
        *rows([play, learn_button(tr), home_button(tr)]),
        tr("-# Managers: a daily post, seasons and a weekly game night take a few taps."),
        *rows([SET_UP_CLUB.button(tr("Set up the club"))]),
    )
