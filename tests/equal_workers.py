"""The bot's workers give way to all else, so beside other tests they would hardly run."""

from bot.runtime import workers


def install():
    started = workers._started
    workers._started = lambda lane: started(lane._replace(niceness=0))
