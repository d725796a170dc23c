"""The rules, on one screen."""

from contextlib import suppress
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Card, Picture, rows
from bot.computer.student import Idea
from bot.engine.rules import Rules
from bot.i18n.translator import Translator, translatable
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.wording.coach_buttons import IDEA_LESSON
from bot.wording.shared_buttons import LESSON, RULES
from bot.wording.text import lines
from renderer.pictures import draw_rules
from renderer.scene import RulesScene

_HOUSE_RULES = translatable(
    {
        "must_lay": "**Must lay.** Whoever can lay a tile has to, even one just drawn.",
        "teams": "**Teams.** Seats 1 and 3 play against 2 and 4. Either partner going out wins for both, a blocked round compares the teams' pips, and only the losing team's pips are scored.",
        "two_sided": "**Two-sided tiles.** Every tile can be turned over, so you choose its bend.",
        "single_round": "**Single round.** Whoever wins the round wins the match.",
    }
)


@dataclass
class RulesPage:
    registry: Registry

    @RULES.handler
    @Command("rules", "How to play, in half a minute")
    async def show(self, request: Request, match_id: MatchId | None = None) -> None:
        """The rules of that match, or else of the one in this channel. 0 names the standard ones."""
        rules = Rules(no_stalling=True)
        if match_id is None:
            match_id = self.registry.open_at(request.venue.channel_id)
        if match_id:
            with suppress(RefusedError):
                rules = (await self.registry.get(match_id)).info.rules
        await request.reply.send(_card(request.tr, rules))


def rules_scene(tr: Translator) -> RulesScene:
    return RulesScene(
        bend_title=tr("picture|The numbers decide the bend"),
        down=(tr("picture|4 down to 1"), tr("picture|bends left")),
        double=(tr("picture|A double"), tr("picture|bends either way")),
        up=(tr("picture|4 up to 6"), tr("picture|bends right")),
        fit_title=tr("picture|A tile must match, and it must fit"),
        fitting=tr("picture|It matches and fits"),
        colliding=tr("picture|It matches, but has no room"),
    )


def _card(tr: Translator, rules: Rules) -> Card:
    text = lines(
        tr("## How to play"),
        _object(tr, rules),
        tr("The highest double opens each round, or else the heaviest tile. Then you take turns."),
        tr("**1. Match.** Lay a tile at end A or B. It must show that end's number."),
        tr(
            "**2. Fit.** Tiles are curved, and in this match each may bend either way. It may not run into the chain."
        )
        if rules.two_sided
        else tr(
            "**2. Fit.** Tiles are curved. A tile bends **right** if its numbers go up and **left** if they go down; a double goes either way. It may not run into the chain."
        ),
        _drawing(tr, rules),
        tr(
            "**Scoring.** Lay your last tile to win the round. If nothing more can be laid, or the two ends meet in a ring, the round is blocked: the stock is dealt out and fewest pips wins. The winner scores the pips left in the opponents' hands."
        ),
    )
    own = [tr(_HOUSE_RULES[name]) for name in rules.house_rules]
    alt = tr(
        "How tiles bend: right when the numbers go up, left when they go down, and a double either way. A tile that would run into the chain does not fit."
    )
    footer = lines(
        tr("-# Your hand has a button for each legal move, so you cannot go wrong."),
        tr(
            "-# Bendomino was designed by Thierry Denoual and is published by Blue Orange. This bot is unofficial."
        ),
    )
    learn = LESSON.button(tr("Learn by playing"), 1, None, style=ButtonStyle.primary)
    tactics = IDEA_LESSON.button(tr("Lessons in winning"), Idea.ROOM)
    picture = Picture("how-tiles-bend.png", alt, draw_rules, rules_scene(tr), tr=tr)
    # The picture teaches fixed bends. What is particular goes last, where a phone shows it.
    pictures = [] if rules.two_sided else [picture]
    particular = [lines(tr("### In this match"), *own)] if own else []
    return (text, *pictures, *particular, footer, *rows([learn, tactics]))


def _object(tr: Translator, rules: Rules) -> str | None:
    if rules.single_round:
        return None
    return tr.plural(
        "Win rounds to score points. **The first to {count} point wins the match.**",
        "Win rounds to score points. **The first to {count} points wins the match.**",
        rules.target,
    )


def _drawing(tr: Translator, rules: Rules) -> str:
    if rules.must_lay:
        return tr("**3. If you cannot lay, draw** one tile.")
    return lines(
        tr(
            "**3. Or draw** one tile, which you may lay at once. You may **hold a tile back**: draw although you could lay, or pass once the stock is empty."
        ),
        tr("When everyone has passed in a row without drawing, the next who can lay must.")
        if rules.no_stalling
        else tr("When everyone has passed in a row without drawing, fewest pips wins the round."),
    )
