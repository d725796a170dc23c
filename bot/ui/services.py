"""The running parts that commands and buttons work with."""

from dataclasses import dataclass

from bot.computer.pool import Thinker
from bot.runtime.background import Background
from bot.tables.admission import Admission
from bot.tables.registry import Registry
from bot.tables.timekeeper import Timekeeper
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.presenter import Presenter
from bot.ui.painter import Painter
from bot.ui.stores import Stores


@dataclass(frozen=True)
class Services:
    admission: Admission
    background: Background
    crew: Crew
    painter: Painter
    presenter: Presenter
    registry: Registry
    stores: Stores
    thinker: Thinker
    timekeeper: Timekeeper
