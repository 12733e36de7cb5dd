// The one-click scenarios, as events for a group.
import { unusedName, usedIds } from './group.js';

function scaleOut(members) {
  const taken = usedIds();
  return Array.from({ length: Math.max(2, Math.ceil(members.length / 2)) }, (_, index) => {
    const id = unusedName('new', taken, index + 1);
    taken.add(id);
    // Each copies the subscription and the rack of one that is there.
    const { instanceId, generation, capacity, ...like } = members[index % members.length] ?? {};
    return { type: 'join', member: { ...like, id } };
  });
}

/** Where members have no racks, every third one stands for a rack. */
function rackLoss(members) {
  const rack = members.find((member) => member.rack)?.rack;
  return members.filter((member, index) => (rack ? member.rack === rack : index % 3 === 0)).map(({ id }) => ({ type: 'crash', id }));
}

export const SCENARIOS = new Map([
  ['Rolling restart', (members, downMs) => members.map(({ id }) => ({ type: 'restart', id, downMs }))],
  ['Scale out', scaleOut],
  ['Scale in', (members) => members.slice(Math.ceil(members.length / 2)).reverse().map(({ id }) => ({ type: 'leave', id }))],
  ['Loss of a rack', rackLoss],
]);

/** A restart with two rebalances is told in two parts. */
export function describe({ type, id, member }, part, parts) {
  if (type === 'restart') return parts === 0 ? `${id} restarts in time, so there is no rebalance` : `${id} ${part === 0 ? 'stops' : 'is back'}`;
  return type === 'join' ? `${member.id} joins` : `${id} ${type === 'crash' ? 'crashes' : 'leaves'}`;
}
