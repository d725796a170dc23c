import pytest

from bot.i18n.translator import ENGLISH
from bot.wording.text import plain
from tests.e2e.messages import moves, said, text

AWKWARD = ["@everyone", "**x**", "[a](b)", "<@1> <#2>", "\u202eשלום", "🎲" * 32, "# {name}", "||a"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ann-Marie.B", "Ann-Marie.B"),
        ("@everyone", "@\u200beveryone"),
        ("**x**", r"\*\*x\*\*"),
        ("[a](b)", r"\[a\]\(b\)"),
        ("<@123>", "\\<@\u200b123\\>"),
        ("https://a.b/_c_", r"https\:\/\/a.b\/\_c\_"),
        ("-# small", r"\-\# small"),
        ("1. first", r"1\. first"),
        ("a\nb\\", "a b\\\\"),
        ("\u202eabc", "abc"),
        ("שלום", "\u2068שלום\u2069"),
        ("\u202e", "Player"),
    ],
)
def test_a_name_stays_text(name, shown):
    assert plain(ENGLISH, name) == shown


@pytest.mark.parametrize("names", [AWKWARD[:4], AWKWARD[4:]])
async def test_awkward_names_stay_plain_everywhere_and_ping_nobody(world, names):
    players = [world.member(name) for name in names]
    await world.quick_match(*players)
    pages = [said(await world.command(players[0], c)) for c in ("leaderboard", "history")]
    for page in (text(world.table()), text(world.dm(players[0])), *pages):
        assert all(plain(ENGLISH, name) in page for name in names)
        assert "@everyone" not in page
        assert "\u202e" not in page
    assert not any(post.mentions or post.mention_everyone for post in world.posts())
    assert (await world.exported(players[0]))[0]["seats"] == names


async def test_the_fullest_panel_fits_in_a_message(world, dealer):
    """Two-sided sixes at both ends, the last round on show, a stop request and long names."""
    ann, bob = (world.member(letter * 32) for letter in "*_")
    await world.begin(ann, bob, target=500, house_rules=["two_sided"])
    dealer.stack("6-6 0-0 0-1 0-2 0-3 0-4 0-5  0-6 1-6 2-6 3-6 4-6 5-6 1-1")
    while "round 2" not in text(world.table()):
        await world.move(ann, bob)
    await world.command(ann, "stop")
    assert len(moves(world.dm(bob))) == 25
    assert "asked to stop" in text(world.dm(bob))
    assert "Round 1 is over" in text(world.dm(bob))
