"""Finds the source's sentences. Babel's own extractor sees neither tables nor f-strings."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog

from bot.i18n.translator import COMMAND, MENU, OPTION, split_context

SOURCE = Path(__file__).parents[1]

_Found = Iterator[str | tuple[str, str]]


def template(source: Path = SOURCE) -> Catalog:
    """Raises SyntaxError at a sentence that is put together from pieces."""
    catalogue = Catalog()
    for file in sorted(source.rglob("*.py")):
        where = file.relative_to(source.parent).as_posix()
        calls = (n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.Call))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            try:
                messages = list(_in_call(call))
            except ValueError as error:
                raise SyntaxError(f"{where}:{call.lineno}: {error}") from None
            for message in messages:
                one, *many = (message,) if isinstance(message, str) else message
                context, one = split_context(one)
                english = (one, *many) if many else one
                if (known := catalogue.get(one, context)) and known.id != english:
                    raise SyntaxError(f"{where}:{call.lineno}: {one!r} needs a context of its own")
                catalogue.add(english, locations=[(where, 0)], context=context)
    return catalogue


def _in_call(call: ast.Call) -> _Found:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    match name, call.args:
        case "plural", [ast.Constant(str(one)), ast.Constant(str(many)), *_]:
            yield one, many
        case "plural", _:
            raise ValueError("write both forms of a plural as literals")
        case "Command", [ast.Constant(str(command)), description, *_]:
            yield f"{COMMAND}|{command}"
            yield from _literals(description)
            # Its other keywords say where and how the command is offered.
            fields = (key for key, value in named.items() if _may_be_field(key, value))
            yield from (f"{OPTION}|{key}" for key in fields)
        case "UserMenu", [ast.Constant(str(entry))]:
            yield f"{MENU}|{entry}"
        case "Field", arguments:
            for argument in (*arguments, *named.values()):
                yield from _literals(argument)
        case "translatable", [sentences]:
            yield from _literals(sentences, in_table=True)
        case _, [sentence, *_] if name in ("tr", "DeclinedError") or name.endswith("_tr"):
            yield from _literals(sentence)


def _may_be_field(key: str, value: ast.expr) -> bool:
    return key != "group" and not isinstance(value, ast.Constant)


def _literals(node: ast.expr, *, in_table: bool = False) -> Iterator[str]:
    """Anything else is a name for a sentence that is marked where it is written."""
    inside: list[ast.expr] = []
    match node:
        case ast.Constant(str(text)) if text:
            yield text
        case ast.JoinedStr() | ast.BinOp(op=ast.Add() | ast.Mod()):
            raise ValueError("write the sentence whole, with {placeholders}")
        case ast.IfExp(body=body, orelse=other):
            inside = [body, other]
        case ast.Dict(values=values) | ast.Tuple(elts=values) | ast.List(elts=values):
            inside = values
        case ast.Call(args=arguments, keywords=keywords) if in_table:
            inside = [*arguments, *(keyword.value for keyword in keywords)]
    for each in inside:
        yield from _literals(each, in_table=in_table)
