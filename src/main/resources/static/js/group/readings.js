// What was read, and what waits, was measured while certain members held certain partitions with a certain load.
// Those figures apply for as long as all of that is unchanged, and not after.
import { own } from '../util.js';

export const hasReadings = ({ topics }) => topics.some((topic) => topic.consumed || topic.lag);

/** Topics that were added since have no owners, so they change nothing. */
function conditions({ topics, members, previous }, measured) {
  const held = topics.filter(({ name }) => measured.has(name));
  const readers = members.filter(({ id }) => Object.keys(own(previous, id) ?? {}).length > 0);
  return JSON.stringify([
    held.map(({ name, partitions, weights }) => [name, partitions, weights]),
    readers.map(({ id, topics: names, pattern, unsubscribed }) => [id, names?.toSorted(), pattern, unsubscribed]),
    readers.map(({ id }) => held.map(({ name }) => own(previous[id], name))),
  ]);
}

const withoutReadings = ({ observed, ...group }) => ({
  ...group,
  topics: group.topics.map(({ consumed, lag, ...topic }) => topic),
});

/** The group after a change, with its readings only if they still apply. */
export function afterChange(before, after) {
  if (!hasReadings(before) && !before.observed) return after;
  const measured = new Set(before.topics.map(({ name }) => name));
  return conditions(before, measured) === conditions(after, measured) ? after : withoutReadings(after);
}
