"""What went wrong in a load run, as against how fast it went."""

from collections.abc import Iterator, Sequence

from tests.loopback import screen
from tests.loopback.audit import audit, lagging_messages
from tests.loopback.ledger import StoredMatch, read_ledger
from tests.loopback.process import Bot
from tests.loopback.world import World


def harm_done(
    world: World, bot: Bot, tables: int, measured_from: float, stored: dict[int, int] | None = None
) -> dict[str, list[str]]:
    """By kind. Ask once the bot has had time to catch up."""
    matches = read_ledger(bot.sql, world.versions, only=stored).matches
    findings = audit(world, bot.sql, stored=stored)._asdict()
    # No match is played to its end.
    del findings["matches_stuck"]
    return findings | {
        "tables_never_opened": ["a table is missing"] * (tables - len(matches)),
        "tables_frozen": list(_frozen(matches, world, measured_from)),
        "errors_logged": [line for line in bot.log.splitlines() if " ERROR " in line],
    }


def _frozen(matches: Sequence[StoredMatch], world: World, since: float) -> Iterator[str]:
    for match in matches:
        boards = (each for each in match.sightings if not screen.rack(each.version))
        shown = [(version.at, position or 0) for version, position in boards]
        before = max((position for at, position in shown if at < since), default=0)
        if not any(position > before for _, position in shown):
            yield f"match {match.id} showed no move while it was measured"
        else:
            yield from lagging_messages(match, world)
