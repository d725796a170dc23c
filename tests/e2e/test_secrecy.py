"""Two deals that differ only in Bob's hidden tiles and the stock must look the same to others."""

import hashlib
import re

import pytest

from bot.engine.match import Match
from bot.engine.moves import parse_move
from bot.engine.record import parse_deal
from bot.engine.rules import Rules
from tests.e2e.limits import message_payloads
from tests.e2e.messages import TILE, alts, labels, parts, text


def current_match(world, players):
    match = None
    for entry, cause in world.log():
        if match is None:
            match = Match.begin(players, Rules(40, no_stalling=True), parse_deal(entry))
        else:
            is_deal = cause == "deal"
            match = match.deal(parse_deal(entry)) if is_deal else match.play(parse_move(entry))
    return match


def tiles_named(message, finished_round):
    """Leaves out the last moves and face-up hands of earlier rounds, which everyone may see."""
    captions = [alt for alt in alts(message) if not alt.startswith(finished_round)]
    ids = [part.get("custom_id", "") for part in parts(message, 2, 3)]
    names = [attachment.filename for attachment in message.attachments]
    return set(
        TILE.findall(
            "\n".join(
                [
                    re.sub(r"(?m)(^-# .*\n)*\*\*Round \d+ is over.*", "", text(message)),
                    *captions,
                    *labels(message),
                    *ids,
                    *names,
                ]
            )
        )
    )


@pytest.mark.long
async def test_no_message_names_a_tile_that_its_reader_may_not_see(world):
    players = (world.ann, world.bob, world.cy)
    world.close_dms(world.cy)
    await world.begin(*players, target=40)
    await world.tap(world.cy, world.table(), "My hand")
    rounds_checked = set()

    def check():
        match = current_match(world, 3)
        if match.is_over:
            return
        rounds_checked.add(len(match.rounds))
        finished = f"The end of round {len(match.rounds) - 1}."
        laid = {str(each.tile) for each in match.round.chain.laid}
        for message in world.posts():
            assert tiles_named(message, finished) <= laid
        for player, hand in zip(players, match.round.hands, strict=True):
            assert tiles_named(world.panel(player), finished) - laid == set(map(str, hand))

    check()
    await world.play_out(*players, after_each=check)
    assert len(rounds_checked) > 1
    public = f"/channels/{world.channel.id}/"
    for request, body in message_payloads(world.env.http_requests):
        assert not (request.path.startswith(public) and "Your tiles" in str(body))


@pytest.mark.unabridged
async def test_a_draw_by_choice_looks_the_same_as_one_of_need(world, dealer):
    ann = "6-6 0-0 0-1 0-2 0-3 0-4 0-5"
    bob_need_not_draw = f"{ann} 0-6 1-6 2-6 1-1 1-2 1-3 1-4  5-6"
    bob_must_draw = f"{ann} 2-2 2-3 2-4 2-5 3-3 3-4 3-5  4-4"
    seen = []
    await world.draw_by_hand(world.ann)
    for deal, taps in ((bob_need_not_draw, ["Draw", "Pass"]), (bob_must_draw, [])):
        channel = world.new_channel()
        dealer.stack(deal)
        await world.begin(world.ann, world.bob, channel=channel)
        for label in taps:
            await world.tap(world.bob, world.dm(world.bob, channel), label)
        seen.append(
            [
                (
                    text(message).replace(channel.mention, "").split("<t:")[0],
                    alts(message),
                    labels(message),
                    hashlib.sha256(await message.attachments[0].read()).hexdigest(),
                )
                for message in (world.table(channel), world.dm(world.ann, channel))
            ]
        )
    assert seen[0] == seen[1]


async def test_a_stopped_match_shows_no_hands_and_has_no_record(bobs_turn):
    world = bobs_turn
    await world.command(world.member("Mod", manage_messages=True), "stop")
    assert TILE.findall(text(world.table())) == []
    assert "Replay" not in labels(world.table())
    assert not world.table().attachments
