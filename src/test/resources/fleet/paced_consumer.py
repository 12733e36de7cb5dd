"""The guide's consumer, which takes as long for a record as its value says, divided by this worker's speed."""

import sys
import time

from kafka_worker import consume

speed = float(sys.argv[5])
owed = 0.0


def handle(record):
    global owed
    owed += float(record.value()) / speed
    began = time.monotonic()
    if owed > 0:
        time.sleep(owed)
    print("read", record.partition(), record.offset(), time.time() - record.timestamp()[1] / 1000, flush=True)
    owed -= time.monotonic() - began


consume(*sys.argv[1:5], handle)
