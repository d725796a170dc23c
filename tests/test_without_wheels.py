"""Windows on ARM has neither isal nor rustworkx."""

import io
import runpy
import sys
from random import Random

import pytest
from PIL import Image

from bot.features.tournaments.pairing import swiss
from renderer.surface import png
from tests.features.tournaments.test_properties import harm, rounds_of, seated


def test_zlib_writes_the_same_pixels(monkeypatch):
    monkeypatch.setitem(sys.modules, "isal", None)
    plain = runpy.run_path(png.__file__)
    indices = Image.frombytes("P", (40, 30), Random(1).randbytes(1200))
    written = plain["stack"]([plain["band"](indices), plain["band"](indices, 20)])
    assert plain["zlib"].__name__ == "zlib"
    assert Image.open(io.BytesIO(written)).tobytes() == indices.tobytes() + indices.tobytes()[800:]


@pytest.mark.parametrize("players", [3, 8, 21])
def test_networkx_pairs_as_well(monkeypatch, players):
    for active, played, paired in rounds_of(swiss, players, 0.1, seed=players):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "rustworkx", None)
            other = swiss.next_round(players, active, played)
        assert seated(other) == seated(paired)
        harms = {harm([each.players for each in found], played) for found in (paired, other)}
        assert len(harms) == 1
