"""Sends each form with files as one buffer.

aiohttp writes a form's every boundary, heading and part by itself, and for a picture that is
eight system calls and a good share of an edit's CPU.
"""

import secrets
from typing import Any

import aiohttp


def send_forms_whole(session: aiohttp.ClientSession) -> None:
    request = session.request

    def request_whole(method: str, url: str, **options: Any) -> Any:  # noqa: ANN401
        form = options.get("data")
        if isinstance(form, aiohttp.FormData) and form.is_multipart:
            boundary = secrets.token_hex(16)
            kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
            options |= {"data": _body(form, boundary), "headers": options.get("headers", {}) | kind}
        return request(method, url, **options)

    session.request = request_whole  # type: ignore[method-assign,assignment]


def _body(form: aiohttp.FormData, boundary: str) -> bytes:
    pieces = []
    for names, headers, value in form._fields:
        kind = headers.get("Content-Type", "text/plain; charset=utf-8")
        named = "".join(f'; {key}="{_quoted(name)}"' for key, name in names.items())
        head = (
            f"--{boundary}\r\nContent-Type: {kind}\r\nContent-Disposition: form-data{named}\r\n\r\n"
        )
        pieces += [
            head.encode(),
            value.encode() if isinstance(value, str) else value.read(),
            b"\r\n",
        ]
    return b"".join([*pieces, f"--{boundary}--\r\n".encode()])


def _quoted(name: str) -> str:
    return name.replace("\\", "\\\\").replace('"', '\\"')
