from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from bench.drawing_cases import hard_cases
from renderer.cache import CACHE, ENTRY_OVERHEAD, ByteCache
from renderer.canvas import Sprite


def blocks(limit):
    cache, made = ByteCache(limit), []

    @cache.keep
    def block(name, size=10_000):
        made.append(name)
        return memoryview(bytes(size))

    return cache, block, made


def test_the_least_recently_used_value_goes_first():
    _, block, made = blocks(limit=2 * (10_000 + ENTRY_OVERHEAD))
    for name in "abacab":
        block(name)
    assert made == list("abcb")


def test_a_value_over_the_limit_is_returned_but_not_kept():
    cache, block, _ = blocks(limit=5000)
    assert block("large", size=9000).nbytes == 9000
    assert cache.nbytes == 0


def test_a_sprite_weighs_at_least_its_pixels_and_mask():
    assert Sprite(Image.new("RGBA", (30, 20)), Image.new("1", (30, 20))).nbytes >= 5 * 30 * 20


def test_the_bound_is_within_64_mib():
    assert CACHE.limit <= 64 * 2**20


def test_threads_sharing_a_full_cache_draw_the_same_bytes(monkeypatch):
    cases = hard_cases()
    draws = [cases[name] for name in ("midgame", "hand", "puzzle", "round-end")]
    expected = [draw() for draw in draws]
    CACHE.clear()
    monkeypatch.setattr(CACHE, "limit", 2 * 2**20)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda draw: draw(), draws * 2)) == expected * 2
    assert CACHE.limit / 2 < CACHE.nbytes <= CACHE.limit
