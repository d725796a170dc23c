"""Looks for tiles that a reader may not know, in a message's words, buttons and pictures."""

import json
import re

from tests.loopback import screen
from tests.loopback.captions import TILE

# In a text as JSON has it: the moves that led up to a round's end, which stand above its result.
_LEAD_UP = re.compile(r'(?:-# [^"\\]*(?:\\[^n"][^"\\]*)*\\n)*\*\*Round (\d+) is over[^"\\]*')


def leaked_tiles(match):
    for version, position in match.sightings:
        if position is None:
            if screen.rack(version):
                yield f"match {match.id} showed a hand at rest that was never its reader's"
            continue
        sent, drawn, known = _as_sent(version), {*(screen.rack(version) or ())}, set()
        for name, file in version.files.items():
            if file.caption is None and name.endswith(".png"):
                yield f"match {match.id} showed {name}, which cannot be audited"
        for alt, (tiles, glimpse) in screen.pictures(version):
            # A finished round's hands are public, but only in that round's own picture:
            # anywhere else the same tile may give away the next deal.
            ended = match.states[position].rounds[glimpse.round - 1]
            if glimpse.is_round_end and {*tiles, *TILE.findall(alt)} <= _known(ended, ended.hands):
                sent = sent.replace(json.dumps(alt, ensure_ascii=False), "")
            else:
                drawn |= tiles
        if position:
            current = match.states[position].round
            own = match.hand_of(version.reader, position)
            known = _known(current, current.hands if current.outcome else [own])
            for told in _LEAD_UP.finditer(sent):
                past = match.states[position].rounds[int(told[1]) - 1]
                if past.outcome and {*TILE.findall(told[0])} <= _known(past, past.hands):
                    sent = sent.replace(told[0], "")
        for tile in sorted({*drawn, *TILE.findall(sent)} - known):
            reader = version.reader.name if version.reader else "everyone"
            yield f"match {match.id} showed {tile} to {reader} at position {position}"


def tiles_shown(version):
    drawn = (tile for _, caption in screen.pictures(version) for tile in caption.tiles)
    return {*drawn, *(screen.rack(version) or ()), *TILE.findall(_as_sent(version))}


def _known(played_round, hands):
    laid = [each.tile for each in played_round.chain.laid]
    return {str(tile) for tiles in (laid, *hands) for tile in tiles}


def _as_sent(version):
    """Every text, label, alt text, file name and custom id."""
    return json.dumps([version.content, version.components], ensure_ascii=False)
