"""`/bendomino challenge`, also in a user's context menu and on their statistics."""

from dataclasses import dataclass

from bot.chat.incoming.commands import Command, Field, Person, RequiredPerson, UserMenu
from bot.chat.incoming.request import DeclinedError, Request
from bot.features.offers.offer import Answer, Offer, Party
from bot.features.offers.offering import Offering
from bot.storage.models import Pace, Seat
from bot.storage.servers import ServerStore
from bot.tables.lengths import usual_terms
from bot.wording.shared_buttons import CHALLENGE
from bot.wording.terms import PACE, TARGET, Target


@dataclass
class Challenging:
    offering: Offering
    servers: ServerStore

    @Command(
        "challenge",
        "Invite one person to a match",
        opponent=Field("Whom you want to play"),
        target=TARGET,
        pace=PACE,
    )
    async def challenge(
        self,
        request: Request,
        opponent: RequiredPerson,
        target: Target | None = None,
        pace: Pace | None = None,
    ) -> None:
        _require_opponent(request, opponent)
        server = await self.servers.settings(request.venue.scope_id)
        # The opponent's name is stored only once they answer.
        parties = Party(request.person, Answer.OFFERED), Party(Seat(opponent.id), Answer.AWAITED)
        offer = Offer(request.venue, *usual_terms(server, target, pace), parties)
        await self.offering.make(request, offer, chose_terms=bool(target or pace))

    @UserMenu("Challenge to Bendomino")
    async def from_menu(self, request: Request, person: Person) -> None:
        await self.challenge(request, person)

    @CHALLENGE.handler
    async def from_button(self, request: Request, user_id: int) -> None:
        await self.challenge(request, Person(user_id, ""))


def _require_opponent(request: Request, opponent: Person) -> None:
    if opponent.id == request.user_id:
        raise DeclinedError(
            "You cannot challenge yourself: `/bendomino find` looks for an opponent, and `/bendomino solo` plays the computer."
        )
    if opponent.is_bot:
        raise DeclinedError("A bot cannot accept a challenge: to play me, use `/bendomino solo`.")
    if not request.venue.delivery.has_company:
        raise DeclinedError(
            "They would not see a challenge here: send it in a server or a chat that you share."
        )
    if not opponent.is_here:
        raise DeclinedError("They cannot see this channel: challenge them in one that they can.")
