// What the cards show, worked out from assignments.

/** For a state, a function that gives a partition's holder. */
export function holderIn(state) {
  const byTopic = new Map();
  for (const [id, held] of Object.entries(state ?? {})) {
    for (const [topic, numbers] of Object.entries(held)) {
      if (!byTopic.has(topic)) byTopic.set(topic, new Map());
      const holders = byTopic.get(topic);
      numbers.forEach((number) => holders.set(number, id));
    }
  }
  return (topic, number) => byTopic.get(topic)?.get(number);
}

/** Each member's load: its weight over its capacity, or just its count. */
export function loads({ topics, members }, assignment) {
  const weights = new Map(topics.map((topic) => [topic.name, topic.weights]));
  const capacities = new Map(members.map((member) => [member.id, member.capacity]));
  return Object.entries(assignment).map(([id, held]) => {
    let weight = 0;
    for (const topic of Object.keys(held)) {
      const ofTopic = weights.get(topic);
      weight += ofTopic ? held[topic].reduce((sum, number) => sum + ofTopic[number], 0) : held[topic].length;
    }
    // A simulated restart renames c1 to c1~1.
    const capacity = capacities.has(id) ? capacities.get(id) : capacities.get(id.replace(/~\d+$/, ''));
    return { id, held, load: weight / (capacity ?? 1) };
  });
}
