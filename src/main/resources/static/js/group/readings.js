// What was read, and what waits, was measured while certain members held certain partitions with a certain load.
// Those figures apply for as long as all of that is unchanged, and not after.
import { own } from '../util.js';

const hasReadings = ({ topics }) => topics.some((topic) => topic.consumed || topic.lag);

export const hasTraffic = ({ topics }) => topics.some((topic) => topic.consumed);

/** The groups that lost their readings in some change on the way. */
const stripped = new WeakSet();
export const hasLostReadings = (group) => stripped.has(group);

/** Topics that were added since have no owners, so they change nothing. */
function conditions({ topics, members, previous }, measured, traffic) {
  const held = topics.filter(({ name }) => measured.has(name));
  const readers = members.filter(({ id }) => Object.keys(own(previous, id) ?? {}).length > 0);
  return JSON.stringify([
    held.map(({ name, partitions, weights }) => [name, partitions, traffic && weights]),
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
  const measured = new Set(before.topics.map(({ name }) => name));
  const traffic = hasTraffic(before);
  const stale =
    (hasReadings(before) || before.observed) &&
    conditions(before, measured, traffic) !== conditions(after, measured, traffic);
  const result = stale ? withoutReadings(after) : after;
  if (stale || stripped.has(before)) stripped.add(result);
  return result;
}
