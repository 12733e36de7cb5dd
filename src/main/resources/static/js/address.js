// The plain addresses of what is followed live.
import { pathOf } from './api.js';

export const addressOf = ({ place, opening }) => (place && !opening ? `/${pathOf('fleets', place.fleet)}` : undefined);

/** The work that an address stands for, or nothing if it is none of ours. */
export function workAt(address) {
  try {
    const [kind, name, ...rest] = address.split('/').filter(Boolean).map(decodeURIComponent);
    return kind === 'fleets' && name && rest.length === 0 ? { place: { fleet: name }, opening: null } : undefined;
  } catch {
    return undefined;
  }
}
