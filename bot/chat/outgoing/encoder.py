"""Turns cards into discord.py's views and files."""

import io
import logging
import math
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import discord
from cachetools import LRUCache
from discord import ComponentType, ui

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import (
    Button,
    Card,
    Container,
    Download,
    Form,
    Menu,
    Notice,
    Picker,
    Picture,
    Row,
    Section,
)
from bot.chat.outgoing.render_pool import RenderPool
from bot.runtime.shared_work import SharedWork

T = TypeVar("T")
V = TypeVar("V", ui.View, ui.LayoutView, ui.Modal)
Component = dict[str, Any]
TryWords = Callable[[discord.HTTPException], bool]

# A round's last picture is sent to each player and the table, until they have moved on.
_RECENT_PICTURE_BYTES = 12 * 1024 * 1024
# The scene that a picture is kept under.
_KEY_BYTES = 8 * 1024
_ALT_LENGTH = 1024
_FORM_LENGTH, _LINE_LENGTH = 45, 60
# Refusals count towards a ban, so files are tried only this often where they were refused.
_NO_FILES_SECONDS = 120.0

_log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    """Good for one send: a file that is sent twice uploads nothing the second time."""

    view: ui.LayoutView
    files: list[discord.File]


class CardEncoder:
    def __init__(self, pictures: RenderPool) -> None:
        self._pictures = pictures
        self._recent: LRUCache[Hashable, bytes] = LRUCache(
            _RECENT_PICTURE_BYTES, getsizeof=lambda data: len(data) + _KEY_BYTES
        )
        self._drawing: SharedWork[bytes] = SharedWork()
        self._no_files_until: LRUCache[int, float] = LRUCache(maxsize=10_000)
        self._refusals_logged: set[tuple[int, int, str]] = set()

    async def deliver(
        self,
        channel_id: int,
        send: Callable[[bool], Awaitable[T]],
        try_words: TryWords = troubles.may_refuse_card,
    ) -> T:
        """Calls `send(with_files)`, and once more without if Discord may object only to those."""
        if time.monotonic() < self._no_files_until.get(channel_id, -math.inf):
            return await send(False)
        try:
            return await send(True)
        except discord.HTTPException as error:
            if not (troubles.may_refuse_only_files(error) or try_words(error)):
                raise
            sent = await send(False)
            if troubles.may_refuse_only_files(error):
                self._no_files_until[channel_id] = time.monotonic() + _NO_FILES_SECONDS
            self.log_once(error, "a card's files, so it went in words")
            return sent

    def log_once(self, error: discord.HTTPException, what: str) -> None:
        if (error.status, error.code, what) not in self._refusals_logged:
            self._refusals_logged.add((error.status, error.code, what))
            _log.warning("Discord refused %s: %s", what, error)

    async def encode(self, card: Card, with_files: bool = True) -> Encoded:
        files: list[discord.File] = []
        parts = await self._components(card, files, with_files)
        return Encoded(_unheard(_ReadyView(parts)), files)

    async def _components(
        self, card: Card, files: list[discord.File], with_files: bool
    ) -> list[Component]:
        """Adds to `files` those that the components refer to."""
        parts: list[Component] = []
        for block in card:
            if isinstance(block, str):
                parts.append(_text(block))
            elif isinstance(block, Row):
                parts.append(_row(*map(_button_component, block.buttons)))
            elif isinstance(block, Menu):
                parts.append(_row(dict(_select(block).to_component_dict())))
            elif isinstance(block, Picker):
                parts.append(_row(_picker(block)))
            elif isinstance(block, Section):
                parts.append(_section(block))
            elif isinstance(block, Container):
                inside = await self._components(block.blocks, files, with_files)
                parts.append({"type": ComponentType.container.value, "components": inside})
            elif not with_files:
                parts.append(_text(_in_words(block)))
            elif isinstance(block, Download):
                files.append(discord.File(io.BytesIO(block.data), block.filename))
                file = {"url": files[-1].uri}
                parts.append({"type": ComponentType.file.value, "file": file, "spoiler": False})
            elif data := await self._draw(block):
                alt = block.alt[:_ALT_LENGTH]
                files.append(discord.File(io.BytesIO(data), block.filename, description=alt))
                item = {"media": {"url": files[-1].uri}, "spoiler": False, "description": alt}
                parts.append({"type": ComponentType.media_gallery.value, "items": [item]})
            else:
                note = block.tr(
                    "-# Something went wrong with the picture, and has been logged. It would show this:"
                )
                parts.append(_text(f"{note}\n{block.alt}"))
        return parts

    async def _draw(self, picture: Picture) -> bytes | None:
        try:
            return await (self._pictures.draw if picture.is_fleeting else self._kept)(picture)
        except Exception:
            # The match goes on in words.
            _log.exception("Could not draw %s", picture.filename)
            return None

    async def _kept(self, picture: Picture) -> bytes:
        key = (picture.draw, picture.scene)
        if (data := self._recent.get(key)) is None:
            data = await self._drawing.run(key, partial(self._pictures.draw, picture))
            self._recent[key] = data
        return data


class _ReadyView(ui.LayoutView):
    """Holds the JSON itself: discord.py's items would be made only to be turned into it."""

    def __init__(self, components: list[Component]) -> None:
        super().__init__(timeout=None)
        self._components = components

    def to_components(self) -> list[Component]:
        return self._components

    def has_components_v2(self) -> bool:
        return True


def notice_arguments(notice: Notice) -> dict[str, Any]:
    """The keyword arguments that send a notice, the same for every kind of send."""
    pinged = (notice.ping,) if isinstance(notice.ping, int) else notice.ping
    users = [discord.Object(user_id) for user_id in pinged]
    roles = [discord.Object(notice.ping_role)] if notice.ping_role else False
    mentions = discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)
    arguments: dict[str, Any] = {"content": notice.text, "allowed_mentions": mentions}
    if notice.buttons:
        view = ui.View(timeout=None)
        for button in notice.buttons:
            view.add_item(_button(button))
        arguments["view"] = _unheard(view)
    return arguments


def form_modal(form: Form) -> ui.Modal:
    modal = ui.Modal(title=form.title[:_FORM_LENGTH], custom_id=form.custom_id, timeout=None)
    line = ui.TextInput[Any](custom_id="line", placeholder=form.example, max_length=_LINE_LENGTH)
    return _unheard(modal.add_item(ui.Label(text=form.label[:_FORM_LENGTH], component=line)))


def _unheard(view: V) -> V:
    # discord.py does not keep a stopped view, so none can time out or pile up in memory.
    # Taps are routed by their custom id alone.
    view.stop()
    return view


def _in_words(block: Picture | Download) -> str:
    # Alt text may hold names, which nothing else has escaped.
    if isinstance(block, Picture):
        words = discord.utils.escape_markdown(block.alt[:_ALT_LENGTH], ignore_links=False)
        return f"🖼️ {words}".replace("<", "\\<").replace("://", ":\\//")
    return block.tr("-# Discord takes no files from me here just now: ask again later.")


def _text(content: str) -> Component:
    return {"type": ComponentType.text_display.value, "content": content}


def _row(*components: Component) -> Component:
    return {"type": ComponentType.action_row.value, "components": list(components)}


def _section(section: Section) -> Component:
    return {
        "type": ComponentType.section.value,
        "components": [_text(section.text)],
        "accessory": _button_component(section.button),
    }


def _button_component(button: Button) -> Component:
    target = "url" if button.style is discord.ButtonStyle.link else "custom_id"
    return {
        "type": ComponentType.button.value,
        "style": button.style.value,
        "disabled": False,
        "label": button.label,
        target: button.target,
    }


def _button(button: Button) -> ui.Button[Any]:
    if button.style is discord.ButtonStyle.link:
        return ui.Button(label=button.label, url=button.target)
    return ui.Button(label=button.label, custom_id=button.target, style=button.style)


def _picker(picker: Picker) -> Component:
    menu = {"custom_id": picker.custom_id, "placeholder": picker.placeholder}
    if not picker.kinds:
        return {"type": ComponentType.role_select.value, **menu}
    kinds = [kind.value for kind in picker.kinds]
    return {"type": ComponentType.channel_select.value, "channel_types": kinds, **menu}


def _select(menu: Menu) -> ui.Select[Any]:
    return ui.Select(
        custom_id=menu.custom_id,
        placeholder=menu.placeholder,
        min_values=0 if menu.any_number else 1,
        max_values=len(menu.options) if menu.any_number else 1,
        # Discord refuses a message whose menu is required and may also be left empty.
        required=not menu.any_number,
        options=[
            discord.SelectOption(label=label, value=str(value), default=selected, description=about)
            for label, value, selected, about in menu.options
        ],
    )
