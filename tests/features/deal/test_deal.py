import re

import pytest

from bot.computer.levels import Level
from bot.engine.moves import parse_move
from bot.features.deal import referee
from bot.features.deal.boards import EVERYONE
from bot.features.deal.line import Line
from bot.i18n.translator import ENGLISH
from bot.runtime.workers import WorkerError, WorkerPool
from bot.storage.models import Cause
from bot.wording.describe import move_label
from tests.e2e.messages import TILE, alts, answer, labels, moves, said, text
from tests.e2e.world import heaviest
from tests.features.daily.test_days import LOS_ANGELES, SYDNEY, go_to, january, manage
from tests.features.deal.playing import daily, finish, score_on, tap_out

pytestmark = pytest.mark.usefixtures("brief")


def ranked(world, scope_id=None):
    query = "SELECT name, score FROM deal_scores WHERE scope_id = ? ORDER BY day, merit DESC"
    return world.sql(query, world.guild.id if scope_id is None else scope_id)


def stored_moves(world, player):
    return world.sql("SELECT moves FROM deal_attempts WHERE user_id = ?", player.id)


def other_server(world, player):
    guild = world.env.create_guild()
    return guild.add_member(player.user), guild.create_text_channel("far")


async def test_a_deal_by_taps_to_its_score_table_review_best_line_and_share(world):
    panel = await daily(world, world.ann)
    assert "round 1 of 2" in text(panel)
    assert "luck with the tiles does not count" in text(panel)
    await tap_out(world, world.ann, panel)
    score = score_on(panel)
    assert "Round 2 is over" in text(panel)
    assert re.search(r"\d+ behind (easy|medium|hard|expert)|the same as", text(panel))
    assert ranked(world) == [("Ann", score)]
    assert world.posts() == world.sql("SELECT * FROM matches") == []

    await world.tap(world.ann, panel, "Review")
    assert "off your score" in text(panel)
    assert re.search("You: .*Better: ", alts(panel)[0], re.DOTALL)
    await world.tap(world.ann, panel, "Summary")
    await world.tap(world.ann, panel, "Best line")
    assert "The best line: Expert computer" in text(panel)
    await world.tap(world.ann, panel, "Summary")

    await world.tap(world.ann, panel, "Share")
    (post,) = world.posts()
    assert score_on(post) == score
    assert not TILE.search(text(post))
    assert not post.attachments
    assert "Share" not in labels(panel)
    table = said(await world.tap(world.bob, post, "Leaderboard"))
    scores = [int(each) for each in re.findall(r"\*\*(\d+)\*\*", table)]
    assert scores == sorted(scores, reverse=True)
    assert (len(scores), table.count("🤖"), table.count("🥇")) == (5, 4, 1)
    assert stored_moves(world, world.bob) == []
    assert "round 1 of 2" in said(await world.tap(world.bob, post, "Play"))


async def test_the_same_moves_get_the_same_replies_after_a_restart_and_in_a_dm(world):
    panels = {world.ann: await daily(world, world.ann)}
    first = alts(panels[world.ann])
    for _ in range(3):
        await world.tap(world.ann, panels[world.ann], heaviest(moves(panels[world.ann])))
    await world.restart()
    in_dm = answer(await world.bob.user.slash("bendomino daily"))
    assert alts(in_dm) == first
    for _ in range(3):
        await world.tap(world.bob, in_dm, heaviest(moves(in_dm)))
    assert stored_moves(world, world.ann) == stored_moves(world, world.bob)
    assert alts(await daily(world, world.ann)) == alts(in_dm) != first
    await go_to(world, "UTC", 2, 1)
    assert alts(await daily(world, world.ann)) != first


async def test_two_taps_on_one_position_play_one_move_and_an_old_hand_catches_up(world):
    one, other, old = [await daily(world, world.ann) for _ in range(3)]
    await world.race((world.ann, one, moves(one)[0]), (world.ann, other, moves(other)[-1]))
    after = stored_moves(world, world.ann)
    await world.tap(world.ann, old, moves(old)[1])
    assert stored_moves(world, world.ann) == after
    assert alts(one) == alts(other) == alts(old)


async def test_try_again_asks_for_a_better_move_and_changes_no_score(world):
    panel = await finish(world, world.ann)
    before = ranked(world), stored_moves(world, world.ann)
    await world.tap(world.ann, panel, "Review")
    best = parse_move(re.search(r"Better: (.+?) \(", alts(panel)[0])[1])
    await world.tap(world.ann, panel, "Try again")
    played = re.search(r"You chose \*\*(.+?)\*\* here", text(panel))[1]
    assert "Better" not in alts(panel)[0]
    await world.tap(world.ann, panel, played)
    assert "There is a better move" in text(panel)
    await world.tap(world.ann, panel, move_label(ENGLISH, best))
    assert "is the best move" in text(panel)
    assert (ranked(world), stored_moves(world, world.ann)) == before


async def test_a_failed_worker_plays_nothing_and_the_tap_works_afterwards(world, monkeypatch):
    async def fail(*_):
        raise WorkerError

    panel = await daily(world, world.ann)
    before = stored_moves(world, world.ann)
    with monkeypatch.context() as patch:
        patch.setattr(WorkerPool, "run", fail)
        assert "nothing is lost" in said(await world.tap(world.ann, panel, moves(panel)[0]))
    assert stored_moves(world, world.ann) == before
    await world.tap(world.ann, panel, moves(panel)[0])
    assert stored_moves(world, world.ann) != before


async def test_a_stored_score_outlives_a_change_of_network(world, monkeypatch):
    score = score_on(await finish(world, world.ann))
    monkeypatch.setattr(referee, "_analyse", None)
    await world.restart()
    assert score_on(await daily(world, world.ann)) == score


@pytest.mark.parametrize(("day", "counts"), [(2, True), (3, False)])
async def test_an_attempt_can_be_finished_for_a_place_until_the_next_day_ends(world, day, counts):
    panel = await daily(world, world.ann)
    await go_to(world, "UTC", day, 23 if counts else 0)
    assert ranked(world) == []
    assert ("Finish yesterday's" in labels(await daily(world, world.ann))) == counts
    await tap_out(world, world.ann, panel)
    assert ("unranked" not in text(panel)) == counts == bool(ranked(world))


async def test_yesterdays_deal_is_unranked_and_spends_the_attempt_where_it_is_still_today(world):
    far_ann, far = other_server(world, world.ann)
    await manage(world, "timezone", zone=SYDNEY)
    await go_to(world, SYDNEY, 2, 8)
    panel = await daily(world, world.ann)
    await world.tap(world.ann, panel, "Yesterday's deal")
    assert "1 Jan 2026" in text(panel)
    assert "Unranked" in text(panel)
    assert "Unranked" in text(await daily(world, far_ann, far))
    end = await finish(world, far_ann, opening=lambda: daily(world, far_ann, far))
    assert "unranked" in text(end)
    assert "Share" not in labels(end)
    assert world.sql("SELECT * FROM deal_scores") == []


async def test_one_attempt_stands_in_each_server_where_it_is_opened(world):
    far_ann, far = other_server(world, world.ann)
    score = score_on(await finish(world, world.ann))
    assert ranked(world, far.guild.id) == []
    assert score_on(await daily(world, far_ann, far)) == score
    assert ranked(world, far.guild.id) == [("Ann", score)]


async def test_a_dm_keeps_the_zone_of_the_last_deal(world):
    await manage(world, "timezone", zone=LOS_ANGELES)
    await go_to(world, LOS_ANGELES, 5, 19)
    await daily(world, world.ann)
    assert "5 Jan 2026" in said(await world.ann.user.slash("bendomino daily"))


async def test_forget_erases_the_score_and_buys_no_second_ranked_attempt(world):
    panel = await finish(world, world.ann)
    await world.tap(world.ann, panel, "Tell me if I am passed")
    await world.tap(world.ann, answer(await world.command(world.ann, "forget")), "Delete my data")
    for table in ("attempts", "scores", "weeks", "watches"):
        assert world.sql(f"SELECT * FROM deal_{table}") == []
    assert "is over" in said(await world.tap(world.ann, panel, "Review"))
    assert "Unranked" in text(await daily(world, world.ann))
    assert "Finish that deal first" in said(await world.tap(world.ann, panel, "Best line"))
    await finish(world, world.ann, Level.EXPERT)
    assert ranked(world) == []
    await go_to(world, "UTC", 5, 1)
    assert "Unranked" not in text(await daily(world, world.ann))
    assert world.sql("SELECT day FROM deal_marks") == [(january(5).toordinal(),)]


async def test_an_excluded_person_cannot_play_and_leaves_the_table(world):
    await finish(world, world.bob, Level.EXPERT)
    panel = await finish(world, world.ann)
    assert "Place 2 of 2" in text(panel)
    world.sql(
        "INSERT INTO exclusions (guild_id, user_id) VALUES (?, ?)", world.guild.id, world.bob.id
    )
    assert "excluded" in text(await daily(world, world.bob))
    await world.tap(world.ann, panel, "Leaderboard")
    assert "Bob" not in text(panel)
    assert re.search("🥇.*Ann", text(panel))


async def test_everyones_table_has_only_those_who_chose_it(world):
    panel = await finish(world, world.ann)
    await finish(world, world.bob)
    for label in ("Leaderboard", "Everyone"):
        await world.tap(world.ann, panel, label)
    assert "Nobody is on" in text(panel)
    await world.tap(world.ann, panel, "List me")
    await go_to(world, "UTC", 2, 1)
    await finish(world, world.ann, day=january(2))
    assert [name for name, _ in ranked(world, EVERYONE)] == ["Ann", "Ann"]
    await world.tap(world.ann, panel, "Week")
    assert f"**{sum(score for _, score in ranked(world, EVERYONE))}** __Ann__" in text(panel)
    await world.tap(world.ann, panel, "Take me off")
    assert "Nobody is on" in text(panel)
    assert ranked(world, EVERYONE) == []


async def test_only_someone_who_asked_hears_of_being_passed_and_only_once(world):
    panel = await finish(world, world.ann)
    await finish(world, world.dee)
    await world.tap(world.ann, panel, "Tell me if I am passed")
    await world.restart(downtime=60)
    assert world.ann.user.dm_channel.history() == []
    await finish(world, world.bob, Level.EXPERT)
    await finish(world, world.cy, Level.EXPERT)
    (told,) = world.ann.user.dm_channel.history()
    assert told.content.startswith("Bob has passed you")
    assert world.dee.user.dm_channel.history() == []


async def test_the_daily_post_stats_home_and_a_season_name_the_best(world):
    await manage(world, "daily", hour=9)
    await go_to(world, "UTC", 3, 20)
    third = score_on(await finish(world, world.ann, day=january(3)))
    await go_to(world, "UTC", 4, 20)
    fourth = score_on(await finish(world, world.ann, day=january(4)))
    best = score_on(await finish(world, world.bob, Level.EXPERT, january(4)))
    assert f"you scored {best}" in said(await world.command(world.bob, "home"))
    stats = said(await world.command(world.bob, "stats", player=world.ann))
    assert f"{third} → {fourth} · 🔥 2 days" in stats
    await go_to(world, "UTC", 5, 9)
    await world.env.advance_time(61)
    (post,) = world.posts()
    assert f"deal**\n🥇 Bob · {best}\n🥈 Ann · {fourth}\n" in text(post)
    assert text(post).endswith(f"deals**\n🥇 Ann · {third + fourth}")
    await world.tap(world.ann, post, "Leave my name out")
    assert "Ann" not in text(world.posts()[0])
    assert "5 Jan 2026" in said(await world.tap(world.cy, post, "Daily deal"))
    manager = world.member("Seasons", manage_guild=True)
    question = answer(await manager.slash(world.channel, "bendomino-admin season"))
    await world.tap(manager, question, "Start season 2")
    assert f"🥇 **Player** · {third + fourth}\n🥈 **Bob** · {best}\n" in text(world.table())
    assert "1 daily deal title" in said(await world.command(world.ann, "stats"))


async def test_text_mode_has_no_picture_from_the_hand_to_the_best_line(world):
    await world.command(world.ann, "settings", text_mode=True)
    assert "A chain of" in text(await daily(world, world.ann))
    panel = await finish(world, world.ann)
    for label in ("Review", "Summary", "Best line"):
        assert not panel.attachments
        await world.tap(world.ann, panel, label)
    assert not panel.attachments
    assert "Best line: " in text(panel)


async def test_rules_are_the_standard_ones_beside_a_table_with_house_rules(world):
    standard = said(await world.command(world.cy, "rules"))
    await world.begin(world.ann, world.bob, house_rules=["two_sided"])
    assert said(await world.command(world.cy, "rules")) != standard
    assert said(await world.tap(world.cy, await daily(world, world.cy), "Rules")) == standard


async def test_whoever_draws_by_hand_gets_the_same_line_and_score(world):
    await world.draw_by_hand(world.bob)
    score = score_on(await finish(world, world.ann, Level.MEDIUM))
    (line,) = world.sql("SELECT moves FROM deal_attempts")[0]
    panel, forced = await daily(world, world.bob), 0
    secret = world.sql("SELECT secret FROM deal_days")[0][0]
    for written, cause in Line.of(secret, line, auto_draw=False).table.log:
        if cause is Cause.CHOSEN:
            forced += moves(panel) == ["Draw"]
            await world.tap(world.bob, panel, move_label(ENGLISH, parse_move(written)))
    assert forced
    assert score_on(panel) == score


async def test_a_hand_with_many_moves_is_played_from_a_menu(world, monkeypatch):
    monkeypatch.setattr("bot.wording.move_controls.MOST_BUTTONS", 1)
    panel = await daily(world, world.ann)
    move = moves(panel)[0]
    assert move not in labels(panel)
    await world.tap(world.ann, panel, move)
    assert move in stored_moves(world, world.ann)[0][0]
