from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from bench.drawing_cases import hard_cases
from renderer.pictures import free_memory
from renderer.surface.cache import CACHE, cached
from renderer.surface.canvas import Sprite

MIB = 2**20


@cached
def ballast(size):
    return memoryview(bytes(size))


def test_a_value_over_the_limit_is_returned_but_not_kept():
    free_memory()
    assert ballast(CACHE.maxsize).nbytes == CACHE.maxsize
    assert CACHE.currsize == 0


def test_a_sprite_weighs_at_least_its_pixels_and_mask():
    assert Sprite(Image.new("RGBA", (30, 20)), Image.new("1", (30, 20))).nbytes >= 5 * 30 * 20


def test_the_bound_is_within_64_mib():
    assert CACHE.maxsize <= 64 * MIB


def test_threads_sharing_a_full_cache_draw_the_same_bytes():
    cases = hard_cases()
    draws = [cases[name] for name in ("midgame", "hand", "puzzle", "round-end")]
    expected = [draw() for draw in draws]

    def squeezed(draw):
        ballast(CACHE.maxsize - MIB - draws.index(draw))
        return draw()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(squeezed, draws * 2)) == expected * 2
    assert 0 < CACHE.currsize <= CACHE.maxsize
