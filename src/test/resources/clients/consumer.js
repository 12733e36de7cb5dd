// A kafkajs consumer that takes 5 ms a record, and prints the partition, offset, start and end of each.
const { Kafka, logLevel } = require('kafkajs');

const [broker, groupId] = process.argv.slice(2);
const consumer = new Kafka({ brokers: [broker], logLevel: logLevel.ERROR }).consumer({ groupId });

async function eachMessage({ partition, message }) {
  const start = Date.now();
  await new Promise((done) => setTimeout(done, 5));
  console.log(`${partition} ${message.offset} ${start} ${Date.now()}`);
}

consumer
  .connect()
  .then(() => consumer.subscribe({ topics: [groupId], fromBeginning: true }))
  .then(() => consumer.run({ eachMessage }));
