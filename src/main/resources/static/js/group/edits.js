// Edits are data, `[kind, ...arguments]`, and the group is what they make of the one that was opened. So they can be
// undone, kept in a link, and made again on a fuller import of the same group. Those of what is gone do nothing.
import { groupBy, mapValues, own, sum, times } from '../util.js';
import { afterChange } from './readings.js';

/** In an edit, null takes a field away. */
const merge = (target, fields) =>
  Object.fromEntries(
    Object.entries({ ...target, ...fields }).filter(([, value]) => value !== null && value !== undefined),
  );
const withTopics = (group, change) => ({ ...group, topics: group.topics.map(change) });
const withHoldings = (group, change) => merge(group, { previous: group.previous && mapValues(group.previous, change) });
const mean = (numbers) => (numbers.length === 0 ? 1 : sum(numbers) / numbers.length);

/** To the API an empty list could mean all or none, so none is said outright. */
function subscribed(member) {
  if (member.topics?.length !== 0)
    return merge(member, { unsubscribed: member.topics || member.pattern ? null : member.unsubscribed });
  return merge(member, { topics: null, unsubscribed: member.pattern ? null : true });
}

function withJoins(group, sets) {
  const joins = sets.filter((set) => set.length > 1);
  return merge(group, { coPartitioned: joins.length > 0 ? joins : null });
}

const unjoined = (group, name) => (group.coPartitioned ?? []).map((set) => set.filter((other) => other !== name));

export const joinedWith = (group, name) => group.coPartitioned?.find((set) => set.includes(name)) ?? [name];

/** New members, each like one that is there, or like the one that `like` names. Each goes to the rack that has fewest. */
export function newcomers(group, count, like = []) {
  const taken = new Set([...group.members.map(({ id }) => id), ...Object.keys(group.previous ?? {})]);
  const staying = group.members.filter(({ draining }) => !draining);
  const racks = [...groupBy(staying, ({ rack }) => rack)].map(([name, peers]) => ({ name, size: peers.length }));
  let number = 0;
  return times(count, (index) => {
    do number++;
    while (taken.has(`new-${number}`));
    const rack = racks.reduce((fewest, other) => (other.size < fewest.size ? other : fewest), racks[0]);
    if (rack) rack.size++;
    const { topics, pattern, strategies, capacity, maxPartitions } =
      group.members.find(({ id }) => id === like[index]) ?? staying[index % staying.length] ?? {};
    return merge({ id: `new-${number}` }, { topics, pattern, strategies, capacity, maxPartitions, rack: rack?.name });
  });
}

/** New partitions have the topic's mean traffic, and lie in unknown racks. */
function resized(topic, partitions) {
  const fit = (values, filler) => values && times(partitions, (index) => values[index] ?? filler);
  return merge(topic, {
    partitions,
    weights: fit(topic.weights, topic.weights && mean(topic.weights)),
    replicaRacks: fit(topic.replicaRacks, []),
  });
}

/** Changes one of a topic's lists. The first weight gives every topic weights, so that none is guessed. */
function withList(group, name, field, valueAt) {
  const blank = { weights: 1, lag: 0, consumed: 0, replicaRacks: [] }[field];
  const list = (topic) => topic[field] ?? times(topic.partitions, () => blank);
  return withTopics(group, (topic) => {
    if (topic.name === name) return { ...topic, [field]: list(topic).map((value, index) => valueAt(index) ?? value) };
    return field === 'weights' ? { ...topic, weights: list(topic) } : topic;
  });
}

const KINDS = {
  addMember: (group, id) =>
    group.members.some((member) => member.id === id) ? group : { ...group, members: [...group.members, { id }] },
  removeMember: (group, id) => ({ ...group, members: group.members.filter((member) => member.id !== id) }),
  setMember: (group, id, fields) => ({
    ...group,
    members: group.members.map((member) => (member.id === id ? subscribed(merge(member, fields)) : member)),
  }),
  scale: (group, count) => ({
    ...group,
    members: [...group.members.slice(0, count), ...newcomers(group, Math.max(0, count - group.members.length))],
  }),

  addTopic(group, name, partitions) {
    if (group.topics.some((topic) => topic.name === name)) return group;
    const weights = group.topics.flatMap((topic) => topic.weights ?? []);
    const weight = mean(weights);
    return {
      ...group,
      topics: [
        ...group.topics,
        merge({ name, partitions }, { weights: weights.length > 0 ? times(partitions, () => weight) : null }),
      ],
    };
  },

  removeTopic(group, name) {
    const members = group.members.map((member) =>
      subscribed(merge(member, { topics: member.topics?.filter((other) => other !== name) })),
    );
    const rest = { ...group, members, topics: group.topics.filter((topic) => topic.name !== name) };
    return withJoins(
      withHoldings(rest, (held) => merge(held, { [name]: null })),
      unjoined(group, name),
    );
  },

  /** Joined topics keep one size. */
  resize(group, name, partitions) {
    const names = joinedWith(group, name);
    const sized = withTopics(group, (topic) => (names.includes(topic.name) ? resized(topic, partitions) : topic));
    return withHoldings(sized, (held) =>
      mapValues(held, (numbers, topic) =>
        names.includes(topic) ? numbers.filter((number) => number < partitions) : numbers,
      ),
    );
  },

  join(group, name, other) {
    const sets = unjoined(group, name);
    if (other === null) return withJoins(group, sets);
    const joined = sets.find((set) => set.includes(other)) ?? [other];
    return withJoins(group, [...sets.filter((set) => set !== joined), [...joined, name]]);
  },

  setPartition: (group, name, partition, field, value) =>
    withList(group, name, field, (index) => (index === partition ? value : undefined)),
  /** The partitions take the values in turn. */
  deal: (group, name, field, values) => withList(group, name, field, (index) => values[index % values.length]),

  setOwner(group, name, partition, owner) {
    const previous = { ...(owner !== null && { [owner]: {} }), ...group.previous };
    return withHoldings({ ...group, previous }, (held, id) => {
      const numbers = (own(held, name) ?? [])
        .filter((number) => number !== partition)
        .concat(id === owner ? [partition] : []);
      return merge(held, { [name]: numbers.length > 0 ? numbers.sort((a, b) => a - b) : null });
    });
  },

  adopt: (group, previous) => ({ ...group, previous }),

  sampleSeconds: (group, seconds) => merge(group, { sampleSeconds: seconds }),

  /** A field of `options` or `running`. */
  setting(group, part, fields) {
    const merged = merge(group[part], fields);
    return merge(group, { [part]: Object.keys(merged).length > 0 ? merged : null });
  },
};

export const applyEdits = (request, edits) =>
  edits.reduce((group, [kind, ...details]) => afterChange(group, KINDS[kind](group, ...details)), request);
