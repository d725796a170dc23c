import pytest

from bot.computer.student import Idea, student_move
from bot.i18n.translator import ENGLISH
from bot.puzzles.lesson import idea_positions
from bot.wording.describe import move_label
from bot.wording.reasons import IDEAS
from tests.e2e.messages import alts, answer, labels, moves, text


@pytest.mark.long
async def test_each_lesson_says_what_is_wrong_and_leads_on_to_a_match(world):
    ann = world.ann
    await world.command(ann, "settings", text_mode=True)
    rules = answer(await world.command(ann, "rules"))
    card = answer(await world.tap(ann, rules, "Lessons in winning"))
    for idea in Idea:
        for view in idea_positions(idea):
            best = move_label(ENGLISH, student_move(view))
            assert text(card).startswith(f"## {IDEAS[idea]}")
            assert "Stock: " in text(card)
            assert not alts(card)
            await world.tap(ann, card, next(move for move in moves(card) if move != best))
            assert text(card).count("❌") == 1
            assert f"**{best}**" not in text(card)
            await world.tap(ann, card, best)
            assert f"is the best move.\n**{IDEAS[idea]}** · " in text(card)
            if onward := {"Next", "Next lesson"} & set(labels(card)):
                await world.tap(ann, card, *onward)
    assert labels(card) == ["Play"]
    await world.tap(ann, card, "Play")
    assert world.status() == "playing"
    await world.choose(ann, card, "hold")
    assert "You may draw even when you could lay" in text(card)
