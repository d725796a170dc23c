"""Knows a token or a password by its shape, wherever a slip has put it."""

import re

BOT_TOKEN = re.compile(r"[\w\-]{18,80}\.[\w\-]{5,8}\.[\w\-]{20,}", re.ASCII)

_SECRETS = (
    (BOT_TOKEN, "[token]"),
    # An interaction's token is part of its address, which a network error may quote.
    (re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.\-]+"), r"\1[token]"),
    # A URL that was taken for a path has one slash left. "password" is our own example's.
    (re.compile(r"(\w:/+[^\s:/]*:)(?!password@)(?:(?!://).)+@"), r"\1[password]@"),
    (re.compile(r"""(\w:)(?!/|password@)[^\s"]+@(?=[\w.\-]+[:/])"""), r"\1[password]@"),
    (re.compile(r"(password\s*=\s*)(?:'[^']*'|[^\s&]+)", re.IGNORECASE), r"\1[password]"),
)


def redacted(text: str) -> str:
    for pattern, replacement in _SECRETS:
        text = pattern.sub(replacement, text)
    return text
