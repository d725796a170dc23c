from bench.soak import Plan, soak

SHORT = Plan(
    matches=3,
    kills=2,
    seed=4,
    at_once=3,
    matches_after_kills=0,
    longest_life=1.0,
    mishap_gap=3.0,
    # Computers pause before each move, and a new session takes discord.py five seconds.
    computer_share=0.0,
    ends_sessions=False,
    targets=(1,),
    retry_seconds=0.5,
    time_limit=240.0,
)


async def test_a_short_soak_finds_nothing(tmp_path):
    report = await soak(SHORT, tmp_path)

    assert report.findings.found() == {}
    assert report.troubles == []
    assert report.counts["SIGKILLs"] == SHORT.kills
    assert report.counts["moves"] > 0
