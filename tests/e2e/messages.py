"""Reads the simulator's messages as a player sees them."""

import re

TILE = re.compile(r"(?<![\w-])[0-6]-[0-6](?![\w-])")
MOVE_LABEL = re.compile(r"[0-6]-[0-6] [AB]( left| right)?|Draw|Pass")


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        if "accessory" in component:
            yield component["accessory"]


def parts(message, *types):
    components = [each if isinstance(each, dict) else each.to_dict() for each in message.components]
    return [part for part in walk(components) if part["type"] in types]


def text(message):
    return "\n".join(filter(None, [message.content, *(p["content"] for p in parts(message, 10))]))


def labels(message):
    return [button["label"] for button in parts(message, 2)]


def moves(message):
    listed = [option["label"] for each in parts(message, 3) for option in each["options"]]
    return [label for label in listed + labels(message) if MOVE_LABEL.fullmatch(label)]


def alts(message):
    return [item["description"] for gallery in parts(message, 12) for item in gallery["items"]]


def menu(message, containing):
    """The custom id of the menu that offers this value."""
    (found,) = (m for m in parts(message, 3) if any(o["value"] == containing for o in m["options"]))
    return found["custom_id"]


def answer(result):
    """The one private message with which the bot answered a command or tap."""
    assert result.acknowledged
    message = result.followups[-1] if result.followups else result.response
    assert message.ephemeral
    return message


def said(result):
    return text(answer(result))
