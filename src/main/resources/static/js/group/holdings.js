// An assignment as rows to show: one for each member, and one for each partition.
import { groupBy, memo, own, sum } from '../util.js';
import { loadTitle, loadUnit, shownLoad } from './group.js';

const NONE = [];

/** Gives the codes of the findings that name something. */
function troublesBy(findings, namedIn) {
  const mentions = groupBy(
    findings.flatMap((finding) => (namedIn(finding) ?? NONE).map((key) => ({ key, code: finding.code }))),
    ({ key }) => key,
  );
  return (key) => ({ flagged: mentions.has(key), troubles: mentions.get(key)?.map(({ code }) => code) ?? NONE });
}

/** Owners by topic and partition. */
function ownersOf(assignment) {
  const owners = new Map();
  for (const [id, held] of Object.entries(assignment)) {
    for (const [topic, numbers] of Object.entries(held)) {
      if (!owners.has(topic)) owners.set(topic, []);
      numbers.forEach((number) => {
        owners.get(topic)[number] = id;
      });
    }
  }
  return owners;
}

function changeOf(owner, from, assignment) {
  if (owner === undefined || owner === from) return undefined;
  if (from === undefined) return 'new';
  return own(assignment, from) ? 'moved' : 'inherited';
}

function partitionRows(group, assignment, before, findings) {
  const [owners, formers] = [ownersOf(assignment), before && ownersOf(before)];
  const hosts = new Map(group.members.map(({ id, host }) => [id, host]));
  return group.topics.flatMap(({ name, partitions, weights, lag, consumed }) => {
    const troubles = troublesBy(findings, (finding) => own(finding.partitions, name));
    return Array.from({ length: partitions }, (_, partition) => {
      const [owner, from] = [owners.get(name)?.[partition], formers?.get(name)?.[partition]];
      const change = formers && changeOf(owner, from, assignment);
      return {
        topic: name,
        partition,
        owner,
        host: hosts.get(owner),
        from,
        change,
        load: shownLoad(group, weights?.[partition]),
        lag: lag?.[partition],
        read: shownLoad(group, consumed?.[partition]),
        ...troubles(partition),
      };
    });
  });
}

/** `before` is the assignment that it came from, if that is known. */
export const holdings = memo((group, assignment, before, findings = NONE) => {
  const partitions = partitionRows(group, assignment, before, findings);
  const [held, heldBefore] = [groupBy(partitions, (row) => row.owner), groupBy(partitions, (row) => row.from)];
  const has = (field) => group.topics.some((topic) => topic[field]);
  const known = {
    weights: has('weights'),
    load: has('weights') || group.members.some((member) => member.capacity),
    lag: has('lag'),
    read: has('consumed'),
    unit: loadUnit(group),
    loadTitle: loadTitle(group, 'Load'),
  };
  const troubles = troublesBy(findings, (finding) => finding.members);
  const members = group.members.map((member) => {
    const [rows, earlier] = [held.get(member.id) ?? [], heldBefore.get(member.id) ?? []];
    const loadOf = (some) => sum(some, (row) => row.load ?? 1) / (member.capacity ?? 1);
    return {
      ...member,
      partitions: rows,
      count: rows.length,
      load: loadOf(rows),
      lag: sum(rows, (row) => row.lag),
      read: sum(rows, (row) => row.read),
      was: before && { count: earlier.length, load: loadOf(earlier) },
      ...troubles(member.id),
    };
  });
  return {
    members,
    partitions,
    known,
  };
});

/** What to search a partition by. A search for "orders 7" or "orders-7" finds that partition alone. */
export const isPartition = ({ topic, partition }, query) =>
  query.endsWith(partition) && [' ', '-', ':'].some((mark) => `${topic}${mark}${partition}`.toLowerCase() === query);
