import json
import re

import pytest

from bot.computer.coaching.coach import RatedMove
from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.report import Report
from bot.engine.rules import Rules
from bot.i18n.translator import ENGLISH
from bot.runtime.workers import WorkerError, WorkerPool
from bot.storage.reviews import ReviewStore
from bot.wording.comparison import comparison
from renderer import review as drawing
from renderer.review import draw_comparison
from renderer.surface.geometry import Arc, Box
from tests.computer.positions import choices, on_turn
from tests.e2e.messages import alts, answer, labels, moves, said, text
from tests.e2e.world import heaviest
from tests.stored_logs import unpack_logs


@pytest.fixture
def jobs(monkeypatch, abridged):
    """The rounds sent to be analysed."""
    sent, run = [], WorkerPool.run

    async def noted(self, lane, job, *arguments):
        if lane.name == "reviewing":
            sent.append(arguments[1])
        return await run(self, lane, job, *arguments)

    monkeypatch.setattr(WorkerPool, "run", noted)
    return sent


@pytest.fixture
async def played(world):
    return await play_drawing(world)


async def play_drawing(world):
    """One round, in which Ann always takes the last move on offer, and so draws all she can."""
    await world.begin(world.ann, world.bob, target=1)
    while not world.is_over():
        is_anns = world.on_turn(world.ann, world.bob) is world.ann
        await world.move(world.ann, world.bob, pick=(lambda m: m[-1]) if is_anns else heaviest)
    return world


async def review(world, player):
    return answer(await world.tap(player, world.table(), "Review"))


async def test_a_review_gives_the_account_of_the_command(played, bendomino, empty_folder):
    world, ann = played, played.ann
    card = await review(world, ann)
    assert "Analysing round 1" in str([request.json for request in world.env.http_requests])
    record, _ = await world.exported(ann)
    (empty_folder / "match.json").write_text(json.dumps(record))
    account = json.loads(bendomino("review", "match.json", "--json")[1])
    own = [move for move in account["moves"] if move["seat"] == 1 and move["mistake"]]
    worst = max(own, key=lambda move: move["cost"])
    assert f"**Accuracy {account['seats'][0]['accuracy']:.0%}**" in text(card)
    assert f"1. Round {worst['round']}: **{worst['played']}** cost" in text(card).replace(
        "**Draw**", "**draw**"
    ).replace("**Pass**", "**pass**")

    await world.tap(ann, card, "Choice 1")
    assert worst["why"] in text(card).replace("**", "")
    assert f"better: {worst['best']}".lower() in alts(card)[0].lower()

    await world.tap(ann, card, "Try again")
    offered = {label.lower(): label for label in moves(card)}
    await world.tap(ann, card, offered[worst["played"].lower()])
    assert re.search(r"❌.*\n.+\n-# .*(they could lay|nobody else can lay|blocks)", text(card))
    assert f"**{worst['best']}**".lower() not in text(card).lower()
    await world.tap(ann, card, offered[worst["best"].lower()])
    assert "is the best move" in text(card)
    await world.restart()
    await world.tap(ann, card, "Summary")
    assert "Your review" in text(card)


@pytest.mark.long
async def test_totals_past_a_hundred_are_explained(played, jobs, monkeypatch):
    for own, is_explained in ((-100, False), (-105, True)):
        monkeypatch.setattr(Report, "in_percent", lambda _, own=own: (50, own, 20, -70 - own, 0))
        assert ("can pass 100" in text(await review(played, played.ann))) == is_explained


def test_only_a_move_that_lays_a_tile_has_one_in_gold():
    view = on_turn(choices(4, 2, Rules(no_stalling=True))[0])
    lay, draw = view.legal[0], view.legal[-1]
    rated = RatedMove(1, 1, view.seat, lay, Analysis({draw: 0.6, lay: 0.5}, 0.02, 0.2), None)
    scene = comparison(ENGLISH, view, rated.analysis, lay, rated.analysis.best).scene
    assert (scene.played.laid, scene.better.laid) == (True, False)
    gilded = scene._replace(better=scene.better._replace(laid=True))
    assert draw_comparison(scene) != draw_comparison(gilded)


@pytest.mark.long
async def test_each_round_is_analysed_once_and_history_offers_it_too(played, jobs):
    world = played
    await review(world, world.ann)
    listed = answer(await world.command(world.bob, "history"))
    await world.choose(world.bob, listed, "1")
    assert "Your review" in said(await world.tap(world.bob, listed, "Review"))
    assert jobs == [1]


@pytest.mark.long
async def test_twenty_taps_by_one_person_refuse_nobody_else(played, jobs):
    taps = [(played.ann, played.table(), "Review")] * 25 + [(played.bob, played.table(), "Review")]
    *anns, bobs = await played.race(*taps)
    assert "Your review" in text(answer(anns[0]))
    assert "Your review" in text(answer(bobs))
    assert jobs == [1]


@pytest.mark.long
async def test_anyone_can_step_through_every_move_with_all_hands(played, jobs):
    world, cy = played, played.cy
    card = await review(world, cy)
    assert labels(card) == ["Step through"]
    await world.tap(cy, card, "Step through")
    await world.tap(cy, card, "Previous")
    assert "opened with" in text(card)
    assert re.search("Seat 1 holds.*Seat 2 holds", alts(card)[0])
    log = [move for move, cause in world.log() if cause != "deal"]
    for move in log[:8]:
        await world.tap(cy, card, "Next")
        assert {"draw": "drew", "pass": "passed"}.get(move, f"laid {move[:3]}") in text(card)
    for _ in range(len(log) // 5):
        await world.tap(cy, card, "⏩")
    assert "after round 1" in text(card)
    assert jobs == []


@pytest.mark.long
async def test_moves_made_for_a_player_are_not_judged(played, jobs):
    world = played
    unpack_logs(world.sql)
    world.sql("UPDATE log SET cause = 'timeout' WHERE cause = 'chosen'")
    await world.restart()
    assert "nothing to judge" in text(await review(world, world.ann))


@pytest.mark.long
async def test_an_unfinished_match_is_not_reviewed(played, jobs):
    world, result = played, played.table()
    unpack_logs(world.sql)
    world.sql("DELETE FROM log WHERE sequence > 3")
    world.sql("UPDATE matches SET status = 'stopped'")
    await world.restart()
    assert "Only a finished match" in said(await world.tap(world.ann, result, "Review"))
    assert jobs == []


@pytest.mark.long
async def test_a_failed_analysis_says_so_and_can_be_asked_for_again(played, jobs, monkeypatch):
    async def die(*_):
        raise WorkerError

    with monkeypatch.context() as broken:
        broken.setattr(WorkerPool, "run", die)
        card = await review(played, played.ann)
    assert "could not run" in text(card)
    await played.command(played.ann, "settings", text_mode=True)
    await played.tap(played.ann, card, "Analyse again")
    assert "Your chance of winning after each round" in text(card)
    assert not alts(card)


def test_a_comparison_shows_every_tile_of_a_long_chain():
    views = [on_turn(match) for seed in range(6) for match in choices(seed)]
    window = Box(0, 0, 488, 478)
    assert max(len(view.public.chain.laid) for view in views) > 20
    for view in views[::5]:
        lay, other = view.legal[0], view.legal[-1]
        rated = RatedMove(1, 1, view.seat, lay, Analysis({other: 0.6, lay: 0.5}, 0.02, 0.2), None)
        boards = [
            outcome.board
            for outcome in comparison(
                ENGLISH, view, rated.analysis, lay, rated.analysis.best
            ).scene[:2]
        ]
        camera = drawing._camera(boards, window)
        for piece in (piece for board in boards for piece in board.pieces):
            at = camera.pixel(Arc.of(piece).point(0))
            assert 0 < at.real < window.width
            assert 0 < at.imag < window.height


@pytest.mark.long
async def test_the_review_of_someone_who_left_stops_there(world):
    await world.begin(world.ann, world.bob, world.cy, target=1)
    while (await world.move(world.ann, world.bob, world.cy)) is not world.ann:
        assert len(world.log()) < 20
    await world.resign(world.ann)
    await world.play_out(world.bob, world.cy)
    told = text(await review(world, world.ann))
    assert "You left this match" in told
    assert not re.search(r"to (0|100)%\. In percentage points", told)
    assert "You left" not in text(await review(world, world.bob))


@pytest.mark.long
async def test_practice_brings_back_what_was_missed_and_drops_the_rest(played, jobs):
    world, ann = played, played.ann
    for _ in range(2):
        await play_drawing(world)
    card = answer(await world.command(ann, "stats"))
    assert "Accuracy" not in text(card)
    await world.tap(ann, card, "Practise my mistakes")
    missed, count = alts(card), world.sql("SELECT count(*) FROM mistakes")[0][0]
    assert count > 1

    async def solve():
        """Tries each move in turn, and says whether the first was right."""
        for tries, move in enumerate(moves(card)):
            await world.tap(ann, card, move)
            if "✅" in text(card):
                return not tries
        raise AssertionError("no move was right")

    chosen = re.search(r"You chose \*\*(.+?)\*\*", text(card))[1]
    await world.tap(ann, card, chosen)
    assert "❌" in text(card)
    await solve()
    firsts = 0
    for _ in range(count - 1):
        await world.tap(ann, card, "Next position")
        assert alts(card) != missed
        firsts += await solve()
    await world.tap(ann, card, "Next position")
    assert "One that you missed comes back" in text(card)
    assert world.sql("SELECT count(*) FROM mistakes") == [(count - firsts,)]
    assert firsts

    await world.restart(downtime=86_400)
    card = answer(await world.command(ann, "stats"))
    assert re.search(r"match by match:\*\* \d+% → .+\n\*\*The idea that costs you most", text(card))
    assert "Accuracy" not in text(answer(await world.command(world.bob, "stats", player=ann)))
    await world.tap(ann, card, "Practise my mistakes")
    assert alts(card) == missed
    await world.tap(ann, card, "Show the answer")
    assert "Next position" in labels(card)


@pytest.mark.long
async def test_progress_takes_in_unreviewed_matches_until_they_are_forgotten(played, jobs):
    world, ann = played, played.ann
    await world.quick_match(ann, world.bob)
    card = answer(await world.command(ann, "stats"))
    await world.tap(ann, card, "My progress")
    assert re.search(r"\d+% → \d+%", alts(card)[0])
    assert "Which move is best" in said(await world.tap(ann, card, "Lesson"))
    question = answer(await world.command(ann, "forget"))
    await world.tap(ann, question, labels(question)[0])
    await world.env.bot.parts.get(ReviewStore).note(ann.id, 1, 0.5, {}, [(1, 1)])
    assert world.sql("SELECT * FROM reviews") == world.sql("SELECT * FROM mistakes") == []
