"""Reads a .env file as people really save one."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from dotenv.parser import parse_stream

from bot.runtime.text_files import decoded

_QUOTED_LINE = re.compile(r"""^([^=\n]*=[^\S\n]*)(["'])(.*)""", re.MULTILINE)


class EnvFileError(Exception):
    """Names the line, but never quotes it: it may hold the token."""


def read_env_file(path: Path, names: Iterable[str]) -> dict[str, list[str]]:
    """Each key with all its values, in order. `names` are those that must not be overlooked."""
    # A folder of this name is somebody's virtual environment.
    if not path.exists() or path.is_dir():
        return {}
    content = _read(path)
    # What `echo NAME=value >> .env` does to a last line that has no end, be it a comment.
    if joined := re.search(rf"[=#].*[A-Za-z\d./]({'|'.join(names)})=", content):
        line = 1 + content.count("\n", 0, joined.start())
        raise EnvFileError(
            f"Line {line} of {path} runs into {joined[1]}. Start a new line before that name."
        )
    values: dict[str, list[str]] = {}
    for binding in parse_stream(io.StringIO(_keep_backslashes(content))):
        text, first_line = binding.original
        if binding.error or (binding.key and binding.value is None):
            line = first_line + text[: len(text) - len(text.lstrip())].count("\n")
            raise EnvFileError(
                f"Line {line} of {path} is not a setting. Write it as NAME=value, with any "
                "quote closed, or start it with # to make it a comment."
            )
        if binding.key and binding.value is not None:
            values.setdefault(binding.key, []).append(binding.value)
    return values


def with_setting(path: Path, key: str, value: str) -> str:
    """The file's text, if there is a file, with a line for `key` in place of any that it has."""
    bindings = parse_stream(io.StringIO(_read(path) if path.is_file() else ""))
    kept = "".join(each.original.string for each in bindings if each.key != key)
    return f"{kept.rstrip()}\n{key}={value}\n".lstrip()


def _read(path: Path) -> str:
    try:
        text = decoded(path.read_bytes())
    except OSError as error:
        raise EnvFileError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise EnvFileError(
            f"{path} mixes text encodings, or lacks a byte order mark. Save it as UTF-8."
        )
    return re.sub(r"\r+\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def _keep_backslashes(text: str) -> str:
    r"""Inside quotes, dotenv would read the \n and \b of "C:\new\bot.db" as control characters."""

    def doubled(line: re.Match[str]) -> str:
        start, quote, rest = line.groups()
        # A value that already doubles every backslash was escaped on purpose.
        is_escaped = "\\" not in rest.replace("\\\\", "").replace(f"\\{quote}", "")
        return line[0] if is_escaped else start + quote + rest.replace("\\", "\\\\")

    return _QUOTED_LINE.sub(doubled, text)
