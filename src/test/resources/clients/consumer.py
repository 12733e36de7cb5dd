"""A librdkafka consumer that takes 5 ms a record, and prints the partition, offset, start and end of each."""
import sys
import time

from confluent_kafka import Consumer

broker, group, *settings = sys.argv[1:]
consumer = Consumer({"bootstrap.servers": broker, "group.id": group, "auto.offset.reset": "earliest"}
                    | dict(setting.split("=", 1) for setting in settings))
consumer.subscribe([group])
while True:
    record = consumer.poll(0.5)
    if record is not None and record.error() is None:
        start = time.time()
        time.sleep(0.005)
        print(record.partition(), record.offset(), int(1000 * start), int(1000 * time.time()), flush=True)
