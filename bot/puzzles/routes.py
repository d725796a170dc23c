"""The free ways from one end of a chain to the other: what a picture shows at a glance."""

from collections.abc import Iterator

from bot.engine.chain import Chain
from bot.engine.lattice import Bend, Joint, Pose

Route = tuple[Bend, ...]


def routes(chain: Chain, longest: int) -> list[Route]:
    """The bends that would take end A to end B, whatever the numbers. The shortest come first."""
    start, goal = (end.pose for end in chain.ends)

    def onward(pose: Pose, taken: frozenset[Joint], route: Route) -> Iterator[Route]:
        for bend in Bend if len(route) < longest else ():
            after = pose.after(bend)
            if after.joint == goal.joint:
                yield (*route, bend)
            elif after.joint not in taken:
                yield from onward(after, taken | {after.joint}, (*route, bend))

    return sorted(onward(start, chain.joints, ()), key=len)
