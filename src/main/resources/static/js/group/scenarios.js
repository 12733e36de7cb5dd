// The scenarios, as requests to /simulations. A scenario's settings are in seconds.
import { figure, inOrder, plural } from '../format.js';
import { newcomers } from './edits.js';

const MOST_NAMED = 4;

const milliseconds = (seconds) => (seconds === null ? undefined : Math.round(seconds * 1000));
const atOnce = (events, together) => (together && events.length > 1 ? [{ type: 'together', events }] : events);
const crashOf = (members) =>
  atOnce(
    members.map(({ id }) => ({ type: 'crash', id })),
    true,
  );

/** Where it can fail: the racks, or the hosts. A member without a host is alone on its own. */
export function places({ members }, kind) {
  const names = members.map((member) => (kind === 'rack' ? member.rack : (member.host ?? member.id)));
  return [...new Set(names.filter(Boolean))].sort(inOrder);
}

export const SCENARIOS = {
  restart: {
    title: 'Rolling restart',
    events: ({ members }, { down }) => members.map(({ id }) => ({ type: 'restart', id, downMs: milliseconds(down) })),
  },
  deploy: {
    title: 'Deploy',
    events: (_, { surge, unavailable, down }) => [
      { type: 'deploy', maxSurge: surge, maxUnavailable: unavailable, downMs: milliseconds(down) },
    ],
  },
  out: {
    title: 'Scale out',
    events: (group, { add, like, together }) =>
      atOnce(
        newcomers(group, add, like).map((member) => ({ type: 'join', member })),
        together,
      ),
  },
  in: {
    title: 'Scale in',
    events: ({ members }, { remove, first = [], together }) =>
      atOnce(
        members
          .toReversed()
          .sort((a, b) => first.includes(b.id) - first.includes(a.id))
          .slice(0, remove)
          .map(({ id }) => ({ type: 'leave', id })),
        together,
      ),
  },
  rack: {
    title: 'Loss of a rack',
    events: ({ members }, { rack }) => crashOf(members.filter((member) => member.rack === rack)),
  },
  host: {
    title: 'Loss of a host',
    events: ({ members }, { host }) => crashOf(members.filter((member) => (member.host ?? member.id) === host)),
  },
};

/** What the user chose, completed for this group. */
export function settingsOf(group, chosen) {
  const quarter = Math.max(1, Math.round(group.members.length / 4));
  const place = (kind) => (places(group, kind).includes(chosen[kind]) ? chosen[kind] : places(group, kind)[0]);
  const defaults = {
    kind: 'restart',
    add: quarter,
    remove: quarter,
    together: true,
    surge: 1,
    unavailable: 0,
    down: 10,
    session: 45,
    heartbeat: 3,
    pause: null,
    allStatic: false,
    fromNow: false,
  };
  return { ...defaults, ...chosen, rack: place('rack'), host: place('host') };
}

/** Why these settings cannot be played, if they cannot. */
export function objection(group, { kind, heartbeat, session, remove, rack }) {
  if (heartbeat >= session)
    return `The heartbeat, ${figure(heartbeat)} s, must be shorter than the session timeout, ${figure(session)} s.`;
  if (group.members.length === 0 && kind !== 'out')
    return 'The group has no members. Add some under Edit, or scale out.';
  if (kind === 'in' && remove > group.members.length)
    return `The group has only ${plural(group.members.length, 'member')}.`;
  if (kind === 'rack' && rack === undefined)
    return 'No member has a rack. Give them racks under Edit, or try the loss of a host.';
  return undefined;
}

export function simulationOf(group, current, settings) {
  const events = SCENARIOS[settings.kind].events(group, settings);
  // In Kafka a member is drained by stopping it, which any assignor can follow.
  const leaving = new Set(events.flatMap((event) => event.events ?? event).flatMap(({ type, id }) => (type === 'leave' ? id : [])));
  const members = group.members.map((member) => ({
    ...(settings.allStatic && { instanceId: member.id }),
    ...member,
    ...(leaving.has(member.id) && { draining: undefined }),
  }));
  return {
    topics: group.topics,
    members,
    options: group.options,
    coPartitioned: group.coPartitioned,
    previous: settings.fromNow ? current?.assignment : undefined,
    events,
    sessionTimeoutMs: milliseconds(settings.session),
    heartbeatIntervalMs: milliseconds(settings.heartbeat),
    eagerPauseMs: milliseconds(settings.pause),
    assignments: false,
  };
}

/** Pods go by their hosts, where members have them. A replacement is called after the member that it replaces. */
function tellDeploy(triggers, podOf) {
  const pods = (type, verb) => {
    const names = [...new Set(triggers.filter((it) => it.type === type).map(({ member }) => podOf(member)))];
    return names.length === 0
      ? []
      : [`${verb}: ${names.length > MOST_NAMED ? plural(names.length, 'pod') : names.join(', ')}`];
  };
  return [...pods('member-left', 'Stopped'), ...pods('member-joined', 'Started')].join('. ') || 'Pods restart';
}

function tell({ type, id, member, events }, { triggers }, part, { short, podOf }) {
  if (type === 'deploy')
    return triggers ? tellDeploy(triggers, podOf) : 'Every pod restarts in time, so there is no rebalance';
  if (type === 'together') return `${plural(events.length, 'member')} ${events[0].type} together`;
  if (type !== 'restart') return `${short(id ?? member.id)} ${type === 'crash' ? 'crashes' : `${type}s`}`;
  if (!triggers) return `${short(id)} restarts in time, so there is no rebalance`;
  return `${short(id)} ${part === 0 ? 'stops' : 'is back'}`;
}

/** A result as a flat story: each rebalance, and each event that caused none. */
export const storyOf = ({ steps }, names) =>
  steps.flatMap(({ event, rebalances, unreadPartitionMs }) =>
    (rebalances.length > 0 ? rebalances : [{ unreadPartitionMs }]).map((rebalance, part) => ({
      ...rebalance,
      told: tell(event, rebalance, part, names),
    })),
  );
