"""Looks for tiles that a reader may not know, in a message's words, buttons and pictures."""

import json

from tests.loopback import screen
from tests.loopback.captions import TILE


def leaked_tiles(match):
    for version, position in match.sightings:
        if position is None:
            continue
        sent, drawn, known = _as_sent(version), set(), set()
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
            *earlier, current = match.states[position].rounds
            own = match.hand_of(version.reader, position)
            known = _known(current, current.hands if current.outcome else [own])
            # The move that ended the last round may still be told.
            known |= {str(each.chain.laid[-1].tile) for each in earlier[-1:]}
        for tile in sorted({*drawn, *TILE.findall(sent)} - known):
            reader = version.reader.name if version.reader else "everyone"
            yield f"match {match.id} showed {tile} to {reader} at position {position}"


def tiles_shown(version):
    drawn = (tile for _, caption in screen.pictures(version) for tile in caption.tiles)
    return {*drawn, *TILE.findall(_as_sent(version))}


def _known(played_round, hands):
    laid = [each.tile for each in played_round.chain.laid]
    return {str(tile) for tiles in (laid, *hands) for tile in tiles}


def _as_sent(version):
    """Every text, label, alt text, file name and custom id."""
    return json.dumps([version.content, version.components], ensure_ascii=False)
