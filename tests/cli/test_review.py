import json

import pytest

from bot.engine.record import to_record
from bot.engine.rules import Rules
from tests.games import RULE_CASES, finished_match

MATCH = finished_match(1, 3, Rules(30, no_stalling=True))


def saved(folder, record):
    (folder / "match.json").write_text(json.dumps(record))
    return "match.json"


@pytest.mark.parametrize("moves", [0, 9, -1], ids=["dealt", "unfinished", "finished"])
def test_every_choice_is_rated(bendomino, empty_folder, moves):
    match = MATCH.positions(len(MATCH.rounds))[moves]
    file = saved(empty_folder, to_record(match))
    status, out, _ = bendomino("review", file, "--json", "--seed", -3)
    assert (status, out) == bendomino("review", file, "--json", "--seed", -3)[:2] == (0, out)
    expected = {
        (number, count, seat + 1, str(move)): set(map(str, at.round.legal_moves()))
        for number, played in enumerate(match.rounds, 1)
        for count, (at, (seat, move)) in enumerate(
            zip(match.positions(number), played.history, strict=False), 1
        )
        if len(at.round.legal_moves()) > 1
    }
    rated = json.loads(out)["moves"]
    assert [(m["round"], m["move"], m["seat"], m["played"]) for m in rated] == list(expected)
    for move, legal in zip(rated, expected.values(), strict=True):
        assert move["best"] in legal
        assert 0 <= move["chance"] <= move["chance"] + move["cost"] <= 1
        assert move["best"] != move["played"] or move["cost"] == 0

    status, out, _ = bendomino("review", file)
    assert (status, out.count("Seat ")) == (0, 3)
    if mistakes := [move for move in rated if move["mistake"]]:
        assert max(mistakes, key=lambda move: move["cost"])["why"] in out


def test_bad_records_get_the_verdicts_of_replay(bendomino, empty_folder):
    bad = {c["verdict"]["error"]: c["record"] for c in RULE_CASES if "error" in c["verdict"]}
    for record in (*bad.values(), {}, []):
        file = saved(empty_folder, record)
        assert bendomino("review", file, "--json") == bendomino("replay", file, "--json")
        status, out, _ = bendomino("review", file)
        assert status == 1
        assert out.removeprefix("match.json: ") in bendomino("replay", file)[1]
