import pytest

from bot.computer.thinker import Thinker
from bot.runtime.workers import WorkerError, WorkerPool
from tests.e2e.messages import answer, labels, moves, said, text
from tests.e2e.world import ANN_OPENS, heaviest


async def add_computer(world, level):
    picker = answer(await world.tap(world.ann, world.table(), "Add computer"))
    await world.tap(world.ann, picker, level)


async def test_solo_starts_at_once_and_has_its_own_board(world):
    hand = answer(await world.command(world.ann, "solo", level="hard", target=1))
    assert moves(hand)
    await world.play_out(world.ann)

    assert "Hard computer" in text(world.table())
    assert "rating" not in text(world.table())
    assert "Nobody" in said(await world.command(world.ann, "leaderboard", board="people"))
    assert "Nobody" in said(await world.command(world.ann, "leaderboard", board="easy"))
    assert "**Ann**" in said(await world.command(world.ann, "leaderboard", board="hard"))
    await world.tap(world.ann, world.table(), "Rematch")
    assert world.status() == "playing"


async def test_solo_in_a_dm_is_one_message(world):
    await world.ann.user.slash("bendomino solo", target=1)
    channel = world.ann.user.dm_channel
    while "Rematch" not in labels(channel.last_message):
        await world.tap(world.ann, channel.last_message, heaviest(moves(channel.last_message)))
    assert len(channel.history()) == 1
    assert "**Ann**" in said(await world.ann.user.slash("bendomino leaderboard"))
    assert "Nobody" in said(await world.bob.user.slash("bendomino leaderboard"))


async def test_computers_are_added_and_removed_in_the_lobby(world):
    await world.lobby(world.ann, world.bob, target=1)
    assert "Only the host" in said(await world.tap(world.bob, world.table(), "Add computer"))
    picker = answer(await world.tap(world.ann, world.table(), "Add computer"))
    assert labels(picker) == ["Easy", "Medium", "Hard", "Expert"]
    await world.race((world.ann, picker, "Easy"), (world.ann, picker, "Easy"))
    await add_computer(world, "Hard")
    assert "Add computer" not in labels(world.table())
    await world.tap(world.ann, world.table(), "Remove computer (hard)")
    assert [level for (level,) in world.sql("SELECT level FROM seats ORDER BY seat")] == [
        None,
        None,
        "easy",
    ]

    await world.tap(world.ann, world.table(), "Start")
    assert "Hint" not in labels(world.panel(world.on_turn(world.ann, world.bob)))
    await world.play_out(world.ann, world.bob)
    board = said(await world.command(world.ann, "leaderboard"))
    assert "**Bob**" in board
    assert "computer" not in board
    assert world.sql("SELECT * FROM ratings") == []


async def test_the_expert_has_a_board_of_its_own(world):
    await world.command(world.ann, "solo", level="expert", target=1)
    await world.play_out(world.ann)
    assert "Expert computer" in text(world.table())
    assert "**Ann**" in said(await world.command(world.ann, "leaderboard", board="expert"))
    assert "**Ann**" not in said(await world.command(world.ann, "leaderboard", board="hard"))


# Longer than the simulator waits by itself.
@pytest.mark.tuning(computer_seconds=25)
async def test_a_computer_pauses_and_its_turn_survives_a_restart(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.command(world.ann, "solo")
    await world.restart()
    assert "is thinking" in text(world.table())
    await world.env.advance_time(25)
    assert world.log()[1][1] == "computer"


async def test_the_stand_in_is_never_hard(bobs_turn, monkeypatch):
    world, levels, think = bobs_turn, set(), Thinker.move

    async def watched(self, level, *rest):
        levels.add(level)
        return await think(self, level, *rest)

    monkeypatch.setattr(Thinker, "move", watched)
    await world.command(world.bob, "leave")
    assert levels == {"medium"}


async def test_a_computer_without_its_worker_is_late_and_never_weak(
    world, dealer, monkeypatch, errors
):
    async def die(*_):
        raise WorkerError

    dealer.stack(ANN_OPENS)
    with monkeypatch.context() as broken:
        broken.setattr(WorkerPool, "run", die)
        await world.command(world.ann, "solo", level="expert")
        assert len(world.log()) == 1
        assert set(errors()) == {"Unexpected error in the clock of match 1"}
        assert "I will try again" in world.posts()[-1].content
    await world.env.advance_time(16)
    assert world.log()[1][1] == "computer"


@pytest.mark.parametrize("rule", ["must_lay", "teams", "two_sided", "single_round"])
async def test_computers_play_every_house_rule(world, rule):
    await world.lobby(world.ann, target=1)
    await world.choose(world.ann, world.table(), rule)
    for level in ("Medium", "Hard", "Expert"):
        await add_computer(world, level)
    await world.tap(world.ann, world.table(), "Start")
    await world.play_out(world.ann)
    record, match = await world.exported(world.ann)
    assert record["rules"] == {"target": 1, "no_stalling": True, rule: True}
    assert match.is_over
