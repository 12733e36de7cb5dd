"""The twin of LoggingWorker.java."""

import sys
import time

from allot_fleet import Worker

url, fleet, items = sys.argv[1:]
running = {}


def note(event, item, at=None):
    print("event", at or time.monotonic_ns(), event, item, running[item], flush=True)


def start(item):
    running[item] = worker.token(item) or 0
    note("start", item)


def stop(item):
    note("stop", item)
    del running[item]


def step():
    time.sleep(0.02)
    at = time.monotonic_ns()
    for item in running:
        if int(at / 2e7) % 10 == 0 and worker.token(item):
            note("work", item, at)


worker = Worker(url, fleet, start, stop, work=[f'é"{number}/run' for number in range(int(items))])
worker.run(step)
