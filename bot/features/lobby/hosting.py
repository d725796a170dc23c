"""What a host can do to a lobby: one menu, so that the others' buttons stay few."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import MatchId, button, menu
from bot.chat.incoming.request import Request
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import Option
from bot.i18n.translator import Translator
from bot.storage.models import Stakes, TableInfo
from bot.tables import lobby
from bot.tables.admission import Admission
from bot.wording.text import raw_seat_names


@dataclass
class Hosting:
    admission: Admission
    tables: TableAccess

    @menu("host")
    async def choose(self, request: Request, match_id: MatchId, chosen: str) -> None:
        deed, _, whom = chosen.partition(" ")
        if deed == "remove":
            await self.tables.tapped(request, match_id)
            await self.admission.remove(match_id, request.user_id, int(whom))
        elif deed == "partner":
            await self.tables.change_on_tap(request, match_id, lobby.choose_partner, whom)
        elif deed == "close":
            await self.tables.change_on_tap(request, match_id, lobby.close)
        else:
            await self.tables.change_on_tap(request, match_id, lobby.choose_stakes, Stakes(deed))

    @button("close")
    async def close(self, request: Request, match_id: MatchId) -> None:
        await self.tables.change_on_tap(request, match_id, lobby.close)


def host_options(tr: Translator, info: TableInfo) -> list[Option[str]]:
    named = zip(info.seats, raw_seat_names(tr, info.seats), strict=True)
    others = {lobby.key(seat): (seat, name) for seat, name in named if seat != info.host}
    options = [Option(tr("Make it casual"), Stakes.CASUAL.value)]
    if info.stakes is Stakes.CASUAL:
        options = [Option(tr("Make it rated"), Stakes.RATED.value)]
    if info.rules.teams and len(info.seats) > 2:
        options += [
            Option(tr("Team up with {name}", name=name), f"partner {key}")
            for key, (_, name) in others.items()
        ]
    for_good = tr("They cannot join this lobby again")
    options += [
        Option(tr("Remove {name}", name=name), f"remove {key}", description=for_good)
        for key, (seat, name) in others.items()
        if seat.is_person
    ]
    return [*options, Option(tr("Close the lobby"), "close")]
