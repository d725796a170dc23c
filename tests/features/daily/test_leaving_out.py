from bot.storage.matches import MatchStore
from tests.e2e.messages import alts, text
from tests.features.daily.test_daily import come_back
from tests.features.practice.test_practice import solve
from tests.seeding import finished


async def test_a_name_leaves_the_post_where_it_was_tapped_and_the_rest_stays(world):
    for player in (world.ann, world.bob, world.cy):
        placed, now = [(player.id, 100), (7, 0)], world.env.now().timestamp()
        await world.env.bot.parts.get(MatchStore).create(
            finished(world.guild.id, placed, now, world.names)
        )
        await solve(world, player)
    await come_back(world, 24)
    manager = world.member("Manager", manage_guild=True)
    await manager.slash(world.channel, "bendomino-admin daily", hour=1)
    await come_back(world, 1)
    (post,) = world.posts()
    picture = alts(post)

    def named():
        return [text(world.posts()[0]).count(name) for name in ("💍 Ann", "📈 Ann", "Bob", "Cy")]

    assert named() == [1, 1, 2, 2]
    await come_back(world, 23)
    await world.race(*((player, post, "Leave my name out") for player in (world.ann, world.cy)))
    assert named() == [0, 0, 2, 0]
    assert "3 people here solved" in text(world.posts()[0])
    assert alts(world.posts()[0]) == picture
