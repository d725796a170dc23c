"""The rules, on one screen."""

from discord import ButtonStyle

from bot.features.practice.lesson import Lesson
from bot.i18n.translator import Translator
from bot.ui.cards import Card, Picture, rows
from bot.ui.commands import Command
from bot.ui.request import Request
from bot.ui.shared_buttons import RULES
from bot.ui.text import lines
from renderer.pictures import draw_rules
from renderer.scene import RulesScene


class RulesPage:
    @Command("rules", "How to play, in half a minute")
    async def command(self, request: Request) -> None:
        await request.reply.send(_card(request.tr))

    @RULES.handler
    async def tap(self, request: Request) -> None:
        await request.reply.send(_card(request.tr))


def rules_scene(tr: Translator) -> RulesScene:
    return RulesScene(
        bend_title=tr("The numbers decide the bend"),
        down=(tr("4 down to 1"), tr("bends left")),
        double=(tr("A double"), tr("bends either way")),
        up=(tr("4 up to 6"), tr("bends right")),
        fit_title=tr("A tile must match, and it must fit"),
        fitting=tr("It matches and fits"),
        colliding=tr("It matches, but has no room"),
    )


def _card(tr: Translator) -> Card:
    rules = lines(
        tr(
            "## How to play\nBe first to lay all your tiles, and score the pips left in everyone else's hand."
        ),
        tr("**1. Match.** Lay a tile at end A or B. It must show that end's number."),
        tr(
            "**2. Fit.** Tiles are curved. A tile bends **right** if its numbers go up and **left** if they go down; a double goes either way. It may not run into the chain."
        ),
        tr("**3. Or draw** one tile, which you may lay at once."),
        tr(
            "If nothing more can be laid, or the two ends meet in a ring, the stock is dealt out and fewest pips wins the round."
        ),
    )
    alt = tr(
        "How tiles bend: right when the numbers go up, left when they go down, and a double either way. A tile that would run into the chain does not fit."
    )
    footer = lines(
        tr("-# Your hand has a button for each legal move, so you cannot go wrong."),
        tr(
            "-# Bendomino was designed by Thierry Denoual and is published by Blue Orange. This bot is unofficial."
        ),
    )
    learn = Lesson.step.button(tr("Learn by playing"), 1, None, style=ButtonStyle.primary)
    picture = Picture("how-tiles-bend.png", alt, draw_rules, rules_scene(tr))
    return (rules, picture, footer, *rows([learn]))
