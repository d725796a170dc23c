"""The terms of a match by name: its target, its pace and its house rules."""

from discord.app_commands import Range

from bot.chat.incoming.commands import Field, Suggestions
from bot.chat.incoming.request import Request
from bot.engine.rules import MAX_PLAYERS
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.models import Pace, TableInfo
from bot.tables.lengths import usual_seconds
from bot.wording.text import dotted

MAX_TARGET = 500
Target = Range[int, 1, MAX_TARGET]

PACES = translatable(
    {
        Pace.BLITZ: "Blitz: 30 seconds a turn",
        Pace.LIVE: "Live: two minutes a turn",
        Pace.SLOW: "Slow: a day a turn",
    }
)
TARGETS = (30, 50, 100)
HOUSE_RULE_NAMES = translatable(
    {
        "must_lay": "Must lay",
        "teams": "Teams",
        "two_sided": "Two-sided tiles",
        "single_round": "Single round",
    }
)


def target_label(tr: Translator, target: int) -> Text:
    return tr.plural("To {count} point", "To {count} points", target)


def rules_text(tr: Translator, info: TableInfo) -> str:
    rules = info.rules
    target = [] if rules.single_round else [tr("First to {target}", target=rules.target)]
    return " · ".join(target + [tr(HOUSE_RULE_NAMES[name]) for name in rules.house_rules])


def length_text(tr: Translator, info: TableInfo, target: int) -> Text:
    players = MAX_PLAYERS if info.rules.teams else max(2, len(info.seats))
    seconds = usual_seconds(players, 1 if info.rules.single_round else target, info.pace)
    return tr("Usual length: {length}", length=tr.duration(seconds))


def terms_text(tr: Translator, info: TableInfo) -> str:
    """All that someone should know before they agree to a match."""
    length = length_text(tr, info, info.rules.target)
    return dotted(rules_text(tr, info), tr(PACES[info.pace]), length)


@Suggestions
async def _suggest_targets(request: Request, typed: str) -> dict[int, str]:
    own = [int(typed)] if typed.isdecimal() and 1 <= int(typed) <= MAX_TARGET else []
    return {target: target_label(request.tr, target) for target in (*own, *TARGETS)}


PACE = Field(translatable("How long a turn may take"), PACES)
TARGET = Field(
    translatable("The points that win the match: 100 is about ten rounds for two, 30 is quick"),
    suggestions=_suggest_targets,
)
