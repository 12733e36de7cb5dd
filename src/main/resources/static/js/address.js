// The plain addresses of what is followed live: a cluster's overview, a watched group and a fleet.
import { pathOf } from './api.js';

export function addressOf({ place, opening, clusterName }) {
  if (opening) return opening === 'cluster' && clusterName ? `/${pathOf('clusters', clusterName)}` : undefined;
  if (!place) return undefined;
  return `/${place.fleet ? pathOf('fleets', place.fleet) : pathOf('clusters', place.cluster, 'groups', place.groupId)}`;
}

export const liveGroup = (cluster, groupId) => ({
  base: { name: groupId, watchedIn: cluster, warnings: [] },
  place: { cluster, groupId },
  clusterName: cluster,
  opening: null,
});

/** The work that an address stands for, or nothing if it is none of ours. */
export function workAt(address) {
  try {
    const [kind, name, part, groupId, ...rest] = address.split('/').filter(Boolean).map(decodeURIComponent);
    if (name === undefined || rest.length > 0) return undefined;
    if (part === undefined)
      return { fleets: { place: { fleet: name }, opening: null }, clusters: { opening: 'cluster', clusterName: name } }[kind];
    return kind === 'clusters' && part === 'groups' && groupId ? liveGroup(name, groupId) : undefined;
  } catch {
    return undefined;
  }
}

/** Links of 0.3.0 hold a watched group as it was. Unless it was edited, that now only stands in for the live one. */
export function followed(work) {
  const { base, edits, place } = work;
  return base?.watchedIn && !base.isCopy && !place && edits.length === 0
    ? { ...work, place: { cluster: base.watchedIn, groupId: base.name } }
    : work;
}
