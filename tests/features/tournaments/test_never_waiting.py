import pytest

from tests.e2e.messages import answer, labels, moves, said, text

WEEK = 7 * 86_400


@pytest.mark.only_on("sqlite")
async def test_no_shows_forfeit_and_are_withdrawn_even_when_both_are_absent(world, night):
    await night.begin(world.ann, world.bob, world.cy, world.dee, system="knockout")
    assert night.tables() == [("Ann", "Dee"), ("Bob", "Cy")]
    while night.tables():
        while moves(panel := world.dm(world.dee)):
            await world.tap(world.dee, panel, moves(panel)[0])
        await world.env.advance_time(60)
    assert "Dee is the champion" in night.text
    assert "Ann" not in night.text
    assert "A forfeit is not rated" in text(world.dm(world.dee))
    assert "You are the champion" in text(world.dm(world.dee))
    for absentee in (world.ann, world.bob, world.cy):
        assert "no longer in this tournament" in text(world.dm(absentee))
    assert world.sql("SELECT DISTINCT rated FROM results") == [(False,)]
    absent = world.sql("SELECT name FROM tournament_entries WHERE attendance = 'absent'")
    assert sorted(absent) == [("Ann",), ("Bob",), ("Cy",)]


async def test_time_up_makes_the_deal_the_last_and_downtime_is_not_counted(world, night):
    await night.begin(world.ann, world.bob, world.cy, target=1, pace="live")
    await world.restart(downtime=3600)
    # The limit for so short a match is ten minutes.
    for _ in range(7):
        assert "Time is up:" not in text(world.dm(world.ann))
        await world.take_turn(world.on_turn(world.ann, world.bob))
        await world.env.advance_time(95)
    assert "whoever leads after this deal wins" in text(world.dm(world.ann))
    assert "whoever leads after this deal wins" in text(world.dm(world.bob))


async def test_a_weekly_one_starts_by_itself_and_too_few_cancel_it(world, night):
    assert "needs a time" in said(await night.create(weekly=True))
    assert "could not read" in said(await night.create(start="soonish"))
    await night.create(start="in 30 minutes", weekly=True, name="Friday", computers=False)
    ((first,),) = world.sql("SELECT starts_at FROM tournaments")
    assert f"<t:{int(first)}:F>" in night.text
    await night.join(world.ann, world.bob)
    await world.env.advance_time(1801)
    (word,) = night.mentions
    assert word.content.startswith(f"{world.ann.mention} {world.bob.mention}\n**Friday** · Too few")
    assert f"<t:{int(first + WEEK)}:F>" in night.text

    await night.join(world.ann, world.bob, world.cy)
    await world.restart(downtime=WEEK + 60)
    assert night.tables() == [("Ann", "Bob")]
    await night.organise("Cancel the tournament", "Cancel every week")
    assert "was cancelled" in night.text
    assert night.tables() == []
    assert world.sql("SELECT count(*) FROM tournaments") == [(2,)]


async def test_one_that_is_long_overdue_is_not_started(world, night):
    await night.create(start="tomorrow 20:00:30")
    await night.join(world.ann, world.bob, world.cy)
    assert "Whoever is not here" in said(await night.tap(night.organiser, "Start"))
    await world.restart(downtime=3 * 86_400)
    assert "not started in time" in night.text


async def test_the_removed_and_those_who_leave_are_never_paired_again(world, night):
    eve = world.member("Eve")
    await night.begin(world.ann, world.bob, world.cy, world.dee, eve)
    assert night.tables() == [("Ann", "Cy"), ("Bob", "Dee")]
    assert "Only the organiser" in said(await night.tap(world.ann, "Organise"))
    await night.organise("1", "Remove")
    assert "Ann `0 : 0` **Cy** · Ann was removed" in night.text
    assert "no longer in" in said(await night.tap(world.ann, "Join late"))
    await world.tap(world.bob, answer(await night.tap(world.bob, "Leave")), "Leave")
    await night.play_out()
    later = world.sql("SELECT DISTINCT name FROM seats WHERE match_id > 2")
    assert sorted(later) == [("Cy",), ("Dee",), ("Eve",)]
    assert "is the champion" in night.text


async def test_it_survives_a_deleted_message_a_void_and_a_forget(world, night):
    ann, bob = world.ann, world.bob
    moderator = world.member("Mod", manage_guild=True, manage_messages=True)
    await night.begin(ann, bob, world.cy, world.dee)
    before = night.message
    world.env.backend.delete_message(world.channel.id, before.id)
    await world.env.settle()
    assert night.message.id != before.id
    await night.play_round()
    standings = said(await night.tap(bob, "Standings"))

    question = answer(await moderator.slash(world.channel, "bendomino-admin void", match=1))
    await world.tap(moderator, question, "Void match")
    await world.restart()
    assert said(await night.tap(bob, "Standings")) == standings

    await world.tap(ann, answer(await world.command(ann, "forget")), "Delete my data")
    assert "A former player `0 : 0` **Bob**" in night.text
    await night.play_out()
    assert "Bob is the champion" in night.text
    for table in ("seats", "tournament_entries"):
        assert not world.sql(f"SELECT 1 FROM {table} WHERE user_id = ? OR name = 'Ann'", ann.id)
    assert labels(night.message) == ["Standings"]
    assert len(world.posts()) == 1
