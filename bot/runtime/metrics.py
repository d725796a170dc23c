"""What /metrics reports. A label may take only a few fixed values, and never a name or an id."""

import multiprocessing
import os
from types import SimpleNamespace

import aiohttp
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10, 30)


def _counter(name: str, meaning: str, *labels: str) -> Counter:
    return Counter(name, meaning, labels, namespace="bendomino", registry=REGISTRY)


def _gauge(name: str, meaning: str, *labels: str) -> Gauge:
    return Gauge(name, meaning, labels, namespace="bendomino", registry=REGISTRY)


def _delay(name: str, meaning: str) -> Histogram:
    return Histogram(name, meaning, namespace="bendomino", registry=REGISTRY, buckets=_SECONDS)


TABLES = _gauge("tables", "Lobbies and matches that are open")
MOVES = _counter("moves", "Moves saved, by what brought them about", "cause")
ANSWER_DELAY = _delay("answer_delay_seconds", "From a tap or command to its first answer")
TABLE_DELAY = _delay("table_delay_seconds", "From a change to the table's message showing it")
SAVE_DELAY = _delay("save_delay_seconds", "Saving a change to a table, queueing included")
FORWARD_DELAY = _delay("forward_delay_seconds", "Until another process has taken a tap or command")
LOOP_DELAY = _delay("loop_delay_seconds", "How late the event loop runs a timer")
REQUESTS = _counter("requests", "To Discord, by whether they count towards its limit", "counted")
RATE_LIMITS = _counter("rate_limits", "Answers of 429 from Discord")
QUEUES = _gauge("queue", "Work that is waiting or under way", "of")
REQUEST_QUEUE = _gauge("request_queue_seconds", "How long a counted request would wait now")
MEMORY = _gauge("memory_bytes", "Resident memory of the bot and its workers")


def _resident_bytes() -> float:
    processes = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    return sum(
        metric.samples[0].value
        for process in processes
        for metric in ProcessCollector(pid=process.__str__, registry=None).collect()
        if metric.name == "process_resident_memory_bytes"
    )


MEMORY.set_function(_resident_bytes)
ProcessCollector(registry=REGISTRY)


def count_requests(trace: aiohttp.TraceConfig) -> None:
    """Sees every request of a session, those that discord.py repeats by itself included."""

    async def count(_: object, __: SimpleNamespace, end: aiohttp.TraceRequestEndParams) -> None:
        if end.url.path.startswith("/api/"):
            # Answers to a tap, and edits through its token, carry no token of the bot's.
            REQUESTS.labels("yes" if "Authorization" in end.headers else "no").inc()
            RATE_LIMITS.inc(end.response.status == 429)

    trace.on_request_end.append(count)
