import json
from pathlib import Path

import pytest
from PIL import Image

from bot.engine.record import to_record
from bot.engine.rules import Rules
from bot.storage.models import Finish
from tests.games import RULE_CASES, finished_match, without_teams

LEGAL, VERDICT = RULE_CASES[0]["record"], RULE_CASES[0]["verdict"]
ROUND = LEGAL["rounds"][0]
BEGUN = LEGAL | {"rounds": [ROUND | {"moves": ROUND["moves"][:1]}]}


def saved(content, name="match.json"):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    Path(name).write_bytes(data)
    return name


def test_one_verdict_a_line_and_status_1_if_any_is_illegal(bendomino):
    files = [saved(case["record"], f"{n}.json") for n, case in enumerate(RULE_CASES)]
    status, out, _ = bendomino("replay", *files, "--json")
    verdicts = [without_teams(json.loads(line)) for line in out.splitlines()]
    assert verdicts == [c["verdict"] for c in RULE_CASES]
    assert status == 1
    assert bendomino("replay", files[0], "--json")[0] == 0


def test_a_readable_account(bendomino):
    no_fit = next(case["record"] for case in RULE_CASES if case["kind"] == "no-fit")
    _, out, _ = bendomino("replay", saved(LEGAL), saved(no_fit, "bad.json"))
    assert "Round 1: seat 1 opens with 6-6\n    1. seat 2 lays 5-6 B" in out
    assert "19 points to seat 1" in out
    assert "round 1, move 2 (3-3 A left): no-fit: the tile would run into the chain" in out


@pytest.mark.parametrize("how", Finish)
def test_a_match_that_the_bot_settled_has_nobody_on_turn(bendomino, how):
    ending = {"how": how, "left": [2], "winners": [1]}
    _, out, _ = bendomino("replay", saved(BEGUN | {"ending": ending}))
    assert "on turn" not in out
    assert "Left the match: seat 2\n" in out
    assert out.endswith("went to seat 1\n")


def test_only_a_settled_match_has_its_unfinished_round_animated(bendomino):
    ending = {"how": "resigned", "left": [2], "winners": [1]}
    for other in (None, "resigned", ending | {"how": "?"}, ending | {"winners": [9, "x"]}):
        status, out, _ = bendomino("replay", saved(BEGUN | {"ending": other}), "--gif", "c")
        assert (status, "is on turn" in out, Path("c").exists()) == (0, True, False)
    bendomino("replay", saved(BEGUN | {"ending": ending}), "--gif", "c", "--png", "c")
    assert {path.name for path in Path("c").iterdir()} == {"match-round-1.gif", "match.png"}


def test_pictures_and_animations(bendomino):
    match = finished_match(3, 2, Rules(40))
    name = saved(to_record(match), "my.match.json")
    assert bendomino("replay", name, "--png", "a/b", "--gif", "c")[0] == 0
    with Image.open("a/b/my.match.png") as board:
        assert board.width == 1000
    assert {path.name for path in Path("c").iterdir()} == {
        f"my.match-round-{number}.gif" for number in range(1, len(match.rounds) + 1)
    }
    assert "overwrite each other" in bendomino("replay", name, f"c/{name}", "--png", "a")[2]
    assert "Cannot write" in bendomino("replay", name, "--png", name)[2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_records_as_people_save_and_type_them(bendomino, encoding):
    moves = ["6-5 b LEFT", " 4–5B ", *ROUND["moves"][2:]]
    record = LEGAL | {"seats": ["Zoë"], "rounds": [ROUND | {"moves": moves}]}
    text = json.dumps(record, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert json.loads(bendomino("replay", saved(text.encode(encoding)), "--json")[1]) == VERDICT


def test_a_record_from_a_chat_or_a_program_that_writes_floats(bendomino):
    text = f"```json\n{json.dumps(LEGAL | {'players': 3.0, 'rating': float('nan')})}\n```\n"
    assert json.loads(bendomino("replay", saved(text.encode()), "--json")[1]) == VERDICT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"format": 1,\n}', "line"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * 2**20 + b"{}", "over 1 MiB"),
        (b'{"players": 2, "players": 3}', "appears twice"),
        ([], "one JSON object"),
        (LEGAL | {"format": 2}, "format 2 is not known"),
        (LEGAL | {"players": 5}, "not 5"),
        (LEGAL | {"players": "3"}, '"players" must be 2, 3 or 4, not "3"'),
        (LEGAL | {"rules": {"target": 0}}, '"target" must be'),
        (LEGAL | {"rules": {"jokers": True}}, "unknown rule 'jokers'"),
        (LEGAL | {"rules": {"teams": True}}, "teams need 4"),
        (LEGAL | {"rounds": []}, "at least one deal"),
        (LEGAL | {"rounds": [{"moves": []}]}, 'round 1: "deal" is missing'),
        (LEGAL | {"rounds": [ROUND | {"deal": ROUND["deal"][4:]}]}, "3-6 is missing"),
        (LEGAL | {"rounds": [ROUND | {"deal": "0-7"}]}, "'0-7' is not a tile"),
        (LEGAL | {"rounds": [ROUND | {"moves": ["draw", "5-6 C"]}]}, "move 2: '5-6 C'"),
        (LEGAL | {"rounds": [ROUND | {"moves": [5]}]}, "move 1 must be text"),
        (LEGAL | {"rounds": [ROUND | {"moves": []}, ROUND]}, "round 2: the round before"),
        (LEGAL | {"rules": {"target": 1}, "rounds": [ROUND, ROUND]}, "already over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_record_gets_its_cause_named(bendomino, content, cause):
    status, out, _ = bendomino("replay", saved(content), "missing.json", "--json")
    malformed, missing = map(json.loads, out.splitlines())
    assert (status, malformed["error"], missing["error"]) == (1, "bad-record", "bad-record")
    assert cause in malformed["message"]
