import pytest

from tests.e2e.messages import alts, answer, labels, moves, parts, said, text


async def test_a_swiss_night_runs_from_one_command_to_a_title(world, night):
    ann, bob, cy = world.ann, world.bob, world.cy
    await night.create()
    assert "about 60 minutes with this many players: 3 rounds, each limited to 20" in night.text
    await night.join(ann, bob, cy, world.dee)
    await night.tap(world.dee, "Leave")
    assert "Ann · Bob · Cy\n" in night.text
    assert "Only the organiser" in said(await night.tap(ann, "Start"))
    await night.tap(night.organiser, "Start")

    assert "Round 1 of 3\n▶️ Ann `0 : 0` Bob\n✅ Cy has a bye" in night.text
    assert "a bye, which counts as a win" in said(await night.tap(cy, "My match"))
    assert "Bendomino in" in said(await night.tap(ann, "My match"))
    assert "needs a winner" in said(await world.command(ann, "stop"))
    met = []
    while tables := night.tables():
        met += map(set, tables)
        await night.play_round()
    assert sorted(map(sorted, met)) == [["Ann", "Bob"], ["Ann", "Cy"], ["Bob", "Cy"]]
    assert "Ann is the champion\n🥈 **Bob**\n🥉 **Cy**" in night.text
    assert alts(night.message) == ["1. Ann; 2. Bob; 3. Cy"]
    assert len(world.posts()) == 1
    assert len(ann.user.dm_channel.history()) == 2
    assert "Rematch" not in labels(world.dm(ann))
    assert "1\\. Ann · 3 wins" in said(await night.tap(world.dee, "Standings"))

    assert "1 tournament title:** Game night" in said(await world.command(ann, "stats"))
    assert "title" not in said(await world.command(bob, "stats"))
    history = answer(await world.command(bob, "history"))
    await world.tap(bob, history, "Tournaments")
    assert "Game night · 🥇 **Ann** · 3 players" in text(history)
    await world.choose(bob, history, "1")
    assert "Ann is the champion" in text(history)


async def test_a_knockout_is_seeded_by_rating_and_the_top_seed_has_the_bye(world, night):
    await world.add_finished_matches([[(world.cy.id, 100), (world.ann.id, 0)]])
    await night.begin(world.ann, world.bob, world.cy, system="knockout", name="**Cup** @everyone")
    assert "\\*\\*Cup\\*\\* @\u200beveryone" in night.text
    assert night.tables() == [("Bob", "Ann")]
    assert "Join late" not in labels(night.message)
    await night.play_round()
    assert night.tables() == [("Cy", "Ann")]
    assert "free to go" in said(await night.tap(world.bob, "Leave"))
    assert alts(answer(await night.tap(world.bob, "Bracket")))[0].startswith("Round 2: Cy and Ann")
    await night.play_round()
    assert "Ann is the champion\n🥈 **Cy**\n🥉 **Bob**" in night.text


async def test_one_person_can_try_it_against_computers_unrated(world, night):
    await night.create(computers=False)
    await night.join(world.ann)
    panel = answer(await night.tap(night.organiser, "Start"))
    assert "needs three players" in text(panel)
    await world.tap(night.organiser, panel, "Fill to 4 with computers")
    await night.tap(night.organiser, "Start")
    await night.play_out()
    assert "is the champion" in night.text
    assert world.sql("SELECT DISTINCT stakes FROM matches") == [("computers",)]
    assert len(world.sql("SELECT 1 FROM tournament_pairings WHERE won_seed > 0")) == 6
    assert not world.sql("SELECT 1 FROM tournament_entries WHERE has_title")


async def test_closed_dms_get_one_mention_a_round_between_them(world, night):
    players = ann, bob, cy, dee = world.ann, world.bob, world.cy, world.dee
    for each in (ann, bob, cy):
        world.close_dms(each)
    await night.begin(*players, system="knockout")
    (call,) = night.mentions
    assert {each.id for each in players if each.mention in call.content} == {ann.id, bob.id, cy.id}
    hands = [answer(await world.tap(each, call, "My match")) for each in (bob, cy)]
    assert sum(bool(moves(hand)) for hand in hands) == 1
    await world.restart()
    assert [each.id for each in night.mentions] == [call.id]
    await night.play_round()
    (call,) = night.mentions
    assert "round 2" in call.content
    assert dee.mention not in call.content
    await night.play_round()
    assert night.mentions == []


async def test_dms_are_opened_during_sign_up_and_never_again(world, night):
    def opened():
        return sum(each.path == "/users/@me/channels" for each in world.env.http_requests)

    await night.create()
    await night.join(world.ann, world.bob, world.cy)
    assert opened() == 3
    await world.restart()
    assert opened() == 3
    await night.tap(night.organiser, "Start")
    assert (opened(), len(night.tables())) == (3, 1)


async def test_a_late_entrant_takes_the_bye_and_only_in_the_first_round(world, night):
    await night.begin(world.ann, world.bob, world.cy)
    before = night.message
    join = next(b["custom_id"] for b in parts(before, 2) if b["label"] == "Join late")
    await night.join(world.dee)
    assert night.tables() == [("Ann", "Bob"), ("Cy", "Dee")]
    assert "already in" in said(await world.dee.click(before, custom_id=join))
    await night.play_round()
    assert "Join late" not in labels(night.message)


@pytest.mark.only_on("sqlite")
async def test_watch_follows_any_table_and_shows_no_hand(world, night):
    await night.begin(world.ann, world.bob, world.cy, world.dee)
    view = answer(await night.tap(night.organiser, "Watch"))
    assert "**Ann**" in text(view)
    await world.choose(night.organiser, view, "2")
    before = text(view)
    assert "**Bob**" in before
    await world.take_turn(world.on_turn(world.bob, world.dee))
    assert text(view) != before
    assert labels(view) == ["Refresh"]
    assert "Your tiles" not in text(view) + "".join(alts(view))
