// A watched group that has not been edited follows the watch, and has the watch's verdict and no other.
import { answer, isAwaiting } from '../answers.js';
import { get, pathOf } from '../api.js';
import { state } from '../state.js';

export const isLive = () => state.place?.groupId !== undefined;

export function latestHealth() {
  const path = pathOf('clusters', state.place.cluster, 'groups', state.place.groupId, 'health');
  return answer('health', [], (signal) => get(path, signal), { live: true });
}

const NEVER_READ = { status: 'unclear', findings: [], pending: [], series: [], warnings: [] };
let kept = {};

/**
 * Gives `{health, reading}`, each once it is known. If the watch stops answering, its last health stays, as stale or
 * gone. The views work on the `reading`, which is replaced only when they and the editor have finished with the one before.
 */
export function watched() {
  const { base } = state;
  const { value, error } = latestHealth();
  if (kept.base !== base) kept = { base };
  kept.health = value ?? kept.health;
  const isInUse = kept.reading && (isAwaiting() || document.activeElement?.matches('.editor input'));
  if (value?.request && value.readAt !== kept.reading?.readAt && !isInUse) kept.reading = value;
  if (!error) return kept;
  kept.reading ??= base.request && base;
  const last = { ...NEVER_READ, ...kept.health, recommendation: undefined, steering: undefined, catchUpSeconds: undefined };
  const status = ['critical', 'warning'].includes(last.status) ? last.status : 'unclear';
  const isGone = error.status === 404 && error.isProblem;
  return { ...kept, health: kept.reading && { ...last, status, stale: true, isGone, problem: error.message } };
}

function withoutAdvice({ isGone, stale }) {
  if (isGone) return ['investigate', 'The group has gone', 'It was deleted, or is no longer watched.'];
  if (stale) return ['investigate', 'No advice while the figures are stale', 'They do not show how the group is now.'];
  return ['keep', 'Change nothing', 'The group has no members, and needs none at present.'];
}

/** A comparison of the live group, with the watch's findings and advice in place of its own. */
export function withVerdict(compared) {
  const { health } = watched();
  const [action, headline, reason] = withoutAdvice(health);
  const present = new Set(compared.group.members.map(({ id }) => id));
  return {
    ...compared,
    findings: health.isGone
      ? []
      : health.findings.map((finding) => ({ ...finding, members: finding.members?.filter((id) => present.has(id)) })),
    recommendation: health.recommendation ?? { action, headline, reasons: [reason], steps: [], strategy: compared.recommendation.strategy },
  };
}
