// The group on the page, and the edits that can be made to it.

export const group = { topics: [], members: [] };

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

function update(changes) {
  Object.assign(group, changes);
  listeners.forEach((listener) => listener());
}

export const load = ({ topics, members, previous, options }) => update({ topics, members, previous: previous ?? undefined, options: options ?? undefined });

export const holdAs = (previous) => update({ previous });

export function unusedName(stem, taken, from = 1) {
  let number = from;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/** Ids that a new member must not have, or it would come with a past. */
export const usedIds = () => new Set([...group.members.map((member) => member.id), ...Object.keys(group.previous ?? {})]);

export const addMember = (id) => update({ members: [...group.members, { id: id || unusedName('member', usedIds()) }] });

export const removeMember = (index) => update({ members: group.members.toSpliced(index, 1) });

export const readsAll = (member) => !member.topics?.length && !member.pattern && !member.unsubscribed;

export function setReads(index, topic, reads) {
  const { topics, unsubscribed, ...member } = group.members[index];
  const all = group.topics.map(({ name }) => name);
  const names = new Set(readsAll(group.members[index]) ? all : topics);
  names[reads ? 'add' : 'delete'](topic);
  if (names.size === 0 && !member.pattern) member.unsubscribed = true;
  else if (member.pattern || !all.every((name) => names.has(name))) member.topics = [...names];
  update({ members: group.members.with(index, member) });
}

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** New partitions have unknown racks and the mean weight, as in a simulation. */
export function resize(index, partitions) {
  const topic = group.topics[index];
  const sized = (list, filler) => list && Array.from({ length: partitions }, (_, number) => list[number] ?? filler);
  const resized = { ...topic, partitions, replicaRacks: sized(topic.replicaRacks, []), weights: sized(topic.weights, topic.weights && mean(topic.weights)) };
  update({ topics: group.topics.with(index, resized) });
}

export function addTopic(name) {
  const weights = group.topics.flatMap((topic) => topic.weights ?? []);
  const topic = { name: name || unusedName('topic', new Set(group.topics.map((other) => other.name))), partitions: 3 };
  update({ topics: [...group.topics, weights.length ? { ...topic, weights: Array(3).fill(mean(weights)) } : topic] });
}

export const removeTopic = (index) => update({ topics: group.topics.toSpliced(index, 1) });
