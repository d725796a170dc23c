import re

from bot.cli import capacity


def test_doctor_says_what_the_machine_carries_with_no_token(bendomino, empty_folder, monkeypatch):
    monkeypatch.setattr(capacity.live_tables, "__defaults__", (0.1,))

    status, out, _ = bendomino("doctor", "--capacity")

    assert status == 0
    assert re.search(r"about [1-9][\d,]* live tables", out)
    assert list(empty_folder.iterdir()) == []
