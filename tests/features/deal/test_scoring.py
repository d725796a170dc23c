import asyncio
from collections import Counter
from datetime import UTC, datetime
from random import Random

import pytest

from bench.daily_deal import InThisProcess, played, throwing
from bot.chat.outgoing.paging import Page
from bot.computer.arena import PLAYERS
from bot.computer.coaching.ratings import Analysis
from bot.computer.levels import Level
from bot.engine.moves import Action, parse_move
from bot.features.deal import boards
from bot.features.deal.attempts import ComputerAttempt
from bot.features.deal.boards import Board, Boards, Entrant, Standing
from bot.features.deal.line import ROUNDS, Line, partings
from bot.features.deal.referee import Referee
from bot.features.deal.result import _beside_computers
from bot.features.deal.scoring import Result, rate, score
from bot.features.deal.tables import _listed
from bot.i18n.translator import ENGLISH

LAY, MONDAY = parse_move("1-2 A"), datetime(2027, 1, 4, tzinfo=UTC)
COMPUTERS = [
    ComputerAttempt(level, "", Result(marks, 0, 0))
    for level, marks in zip(reversed(Level), (99, 80, 70, 55), strict=True)
]


def choice(cost, worst):
    return rate(
        1,
        1,
        Analysis({LAY: 0.5, Action.DRAW: 0.5 - cost, Action.PASS: 0.5 - worst}, 0, 0.2),
        Action.DRAW,
    )


def test_a_choice_weighs_what_it_could_lose():
    best, worst, idle = choice(0, 0.3), choice(0.3, 0.3), choice(0, 0)
    assert [score(each) for each in ([best], [worst], [best, worst])] == [100, 0, 50]
    assert score([best, worst, *[idle] * 20]) == score([best, worst] * 5) == 50
    assert score([choice(0.002, 0.3)]) > score([choice(0.02, 0.3)]) > 0


async def test_skill_shows_and_throwing_rounds_does_not_pay():
    referee, players = Referee(InThisProcess()), {**PLAYERS, "throwing": throwing}
    plays = {
        name: await played(referee, players[name], "s") for name in ("hard", "throwing", "easy")
    }
    assert plays["hard"].result.score > max(plays[n].result.score for n in ("throwing", "easy"))
    for play in plays.values():
        assert len(play.line.match.rounds) == ROUNDS
        assert Line.of("s", play.line.moves) == play.line
    found = partings(plays["throwing"].line, plays["hard"].line)
    assert [position.number for position, *_ in found] == [1, 2, 3, 4]
    for position, ours, theirs in found:
        assert ours != theirs
        assert {ours, theirs} <= set(position.view.legal)
        assert position.view.public.scores == (0, 0)


async def test_people_who_play_alike_at_once_cost_one_job_for_each_position():
    jobs = Counter()

    class Counting(InThisProcess):
        async def run(self, lane, job, *arguments):
            jobs[arguments[-1]] += 1
            await asyncio.sleep(0)
            return await super().run(lane, job, *arguments)

    referee = Referee(Counting())
    one, other = await asyncio.gather(*(played(referee, PLAYERS["heaviest"], "t") for _ in "ab"))
    assert one == other
    assert set(jobs.values()) == {1}


def test_the_deals_follow_from_the_secret_and_are_fair():
    firsts = Counter(Line.of(str(n)).match.round.deal[0] for n in range(560))
    assert len(firsts) == 28
    assert max(firsts.values()) < 40


@pytest.mark.parametrize(
    ("marks", "sentence"),
    [
        (74, "You beat medium, and were 6 behind hard."),
        (50, "You were 5 behind easy."),
        (80, "You scored the same as hard."),
        (100, "You beat all four computers."),
    ],
)
def test_a_score_is_told_beside_the_computers(marks, sentence):
    assert _beside_computers(ENGLISH, marks, COMPUTERS) == sentence


@pytest.mark.parametrize("people", [0, 3, 10, 20, 23])
def test_each_computer_stands_on_exactly_one_page_in_order(people):
    rows = [Standing(n + 1, n, "P", Result(90 - n * 3 // 2, 0, 0)) for n in range(people)]
    ahead = [(sum(r.result.merit >= c.result.merit for r in rows), c) for c in COMPUTERS]
    pages = [Page.of(rows, 10, n + 1) for n in range(Page.of(rows, 10, 1).pages)]
    marks = [int(line.split("**")[1]) for p in pages for line in _listed(ENGLISH, -1, p, ahead)]
    assert marks == sorted([*(r.result.score for r in rows), 99, 80, 70, 55], reverse=True)


async def test_a_week_adds_the_best_five_days_and_equal_results_share_a_place(database):
    rng, first, store = Random(1), MONDAY.toordinal(), Boards(database)
    marks = {user: [rng.choice((60, 70)) for _ in range(9)] for user in range(10, 22)}
    async with database.transaction() as connection:
        for user, days in marks.items():
            for day, each in enumerate(days, first):
                entrant = Entrant(user, "P", 0)
                await boards.record(connection, entrant, day, Result(each, 0, 0), MONDAY, 1)
    weeks = {user: sum(sorted(days[:7])[2:]) for user, days in marks.items()}
    board = Board(1, first + 6, is_week=True)
    rows = [row for offset in (0, 5, 10) for row in await store.rows(board, offset, 5)]
    assert {row.user_id: row.result.score for row in rows} == weeks
    for row in rows:
        assert row.place == 1 + sum(total > row.result.score for total in weeks.values())
        assert await store.standing(board, row.user_id) == row
    season = sorted((weeks[user] + sum(days[7:]) for user, days in marks.items()), reverse=True)
    assert [each.score for each in await store.podium(1, first, first + 8)] == season[:3]
