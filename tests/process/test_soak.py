from bench.soak import Plan, soak

SHORT = Plan.calm(
    matches=3,
    kills=2,
    seed=4,
    longest_life=1.0,
    delay=(0.01, 0.05),
    fault_chance=0.03,
    mishap_gap=3.0,
    # A new session takes discord.py five seconds.
    ends_sessions=False,
    double_taps=0.2,
    retry_seconds=0.5,
)


async def test_a_short_soak_finds_nothing(tmp_path):
    report = await soak(SHORT, tmp_path)

    assert report.findings.found() == {}
    assert report.troubles == []
    assert report.counts["SIGKILLs"] == SHORT.kills
    assert report.counts["moves"] > 0
