from bot.engine.errors import InvalidError
from bot.engine.record import IllegalRecordError, error_verdict, replay, to_record, verdict
from tests.games import RULE_CASES, without_teams


def judge(record):
    try:
        return without_teams(verdict(replay(record)))
    except (InvalidError, IllegalRecordError) as error:
        return error_verdict(error)


def test_every_case_gets_its_verdict():
    assert len(RULE_CASES) == 350
    assert [judge(case["record"]) for case in RULE_CASES] == [c["verdict"] for c in RULE_CASES]


def test_a_legal_record_is_written_back_as_it_was_read():
    legal = [case["record"] for case in RULE_CASES if "error" not in case["verdict"]]
    assert [to_record(replay(record)) for record in legal] == legal
