"""Tells a feature with lasting messages of its own what happens around them."""


class Listener:
    """Ignores whatever it does not override."""

    def chat(self, channel_id: int) -> None: ...

    def message_deleted(self, channel_id: int, message_id: int) -> None: ...

    async def before_forgetting(self, user_id: int) -> None:
        """The last moment at which the person's id means anything."""

    def after_forgetting(self) -> None: ...


class Happenings:
    def __init__(self) -> None:
        self.listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        self.listeners.append(listener)
