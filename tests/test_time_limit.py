import signal

import pytest

HANGING = """
import asyncio, pytest

@pytest.fixture
async def tidy():
    yield
    print("tidied up")

async def test_waits_for_ever_beside_a_busy_task(tidy):
    async def busy():
        await asyncio.sleep(0)
        while True:
            pass
    task = asyncio.create_task(busy())
    await asyncio.Event().wait()

def test_spins():
    while True:
        pass

def test_the_run_goes_on():
    pass
"""


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs SIGALRM")
def test_a_test_that_hangs_fails_and_says_where(pytester, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(HANGING)
    options = "-p asyncio -p tests.time_limit -o time_limit=1 --asyncio-mode=auto"

    result = pytester.runpytest_subprocess(*options.split())

    result.assert_outcomes(failed=2, passed=1)
    result.stdout.fnmatch_lines(["*No end after 1 s*", "*Event().wait()", "tidied up"])
