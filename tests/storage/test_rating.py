import random

import pytest
from openskill.models import PlackettLuce

from bot.storage.rating import Skill, after_match


def test_the_model_is_openskills():
    dice, model = random.Random(1), PlackettLuce()
    assert Skill()[:2] == (model.mu, model.sigma)
    for _ in range(300):
        count = dice.randint(2, 4)
        skills = [Skill(dice.uniform(-10, 60), dice.uniform(0.1, 9)) for _ in range(count)]
        places = tuple(dice.randint(1, count) for _ in skills)
        teams = model.rate([[model.rating(*skill[:2])] for skill in skills], ranks=list(places))
        for ours, (theirs,) in zip(after_match(skills, places, None, None), teams, strict=True):
            assert ours.skill[:2] == pytest.approx((theirs.mu, theirs.sigma), abs=1e-12)
