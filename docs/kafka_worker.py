"""Reads a topic as a worker in a fleet: kafka_worker.py ALLOT_URL BOOTSTRAP_SERVERS GROUP TOPIC"""

import logging
import sys

from allot_fleet import Worker
from confluent_kafka import Consumer, KafkaException, TopicPartition


def consume(allot, servers, group, topic, handle):
    settings = {"enable.auto.offset.store": False, "auto.offset.reset": "earliest"}
    consumer = Consumer({"bootstrap.servers": servers, "group.id": group, **settings})
    work = [f"{topic}-{number}" for number in consumer.list_topics(topic).topics[topic].partitions]
    done = {}

    def partition(item):
        return TopicPartition(topic, int(item.rpartition("-")[2]))

    def start(item):
        consumer.incremental_assign([partition(item)])

    def stop(item):
        try:
            if item in done:
                consumer.commit(done.pop(item), asynchronous=False)
        except KafkaException:
            logging.getLogger(__name__).exception("The next owner of %s will repeat some records.", item)
        consumer.incremental_unassign([partition(item)])

    def step():
        record = consumer.poll(0.02)
        if record is not None and not record.error():
            item = f"{topic}-{record.partition()}"
            with worker.busy(item):
                handle(record)
            consumer.store_offsets(record)
            done[item] = record

    def arrived(item):
        return consumer.get_watermark_offsets(partition(item), cached=True)[1]

    worker = Worker(allot, group, start, stop, work=work or None, arrived=arrived)
    worker.run(step)
    consumer.close()


if __name__ == "__main__":
    consume(*sys.argv[1:], handle=lambda record: print("read", record.partition(), record.offset(), flush=True))
