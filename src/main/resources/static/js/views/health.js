// What the watch says of the open group now, and its last hour. 

import { duration, moment, plural, timeOfDay, words } from '../format.js';
import { latestHealth, watched } from '../group/watched.js';
import { html, nothing } from '../lit.js';
import { lines } from '../parts/chart.js';
import { shown } from '../parts/messages.js';
import { statusTag } from '../sources/overview.js';
import { steering } from './steering.js';

/** Each code once. */
const listed = (findings) =>
  [...new Map(findings.map(({ code, since }) => [code, `${words(code)}, since ${timeOfDay(since)}.`])).values()].join(
    ' ',
  );

function doubt({ isGone, stale, problem, readAt, pending, status, findings }) {
  const from = readAt ? `from ${moment(readAt)}` : 'from the link';
  if (isGone) return html`<p class="error" role="alert">The group has gone, or is no longer watched. This was its last reading, ${from}.</p>`;
  if (stale) return html`<p class="error" role="alert">${problem} ${watched().reading ? `These figures are stale: they are ${from}.` : nothing}</p>`;
  const serious = pending.filter(({ severity }) => severity !== 'info');
  if (serious.length > 0)
    return html`<p class="notes">
      ${listed(serious)} That has not lasted yet, and a burst or a deploy could explain it.
      ${findings.length === 0 ? 'Wait before you act on it.' : nothing}
    </p>`;
  if (status === 'idle') return html`<p class="notes">The group has no members, and needs none at present.</p>`;
  return status === 'unclear' && findings.length === 0
    ? html`<p class="notes">There are too few readings since the watch began, or since the last rebalance.</p>`
    : nothing;
}

function lag({ lag: records, lagSeconds }) {
  if (records === undefined) return 'The lag is not known.';
  if (records === 0) return 'There is no lag.';
  return `The lag is ${plural(records, 'record')}${lagSeconds > 0 ? `, and ${duration(lagSeconds)} old` : ''}.`;
}

function charts(series) {
  if (series.length < 2) return nothing;
  const moments = series.map(({ at, afterGap }) => ({ at: Date.parse(at), afterGap }));
  const of = (field, label, kind) => ({ label, kind, values: series.map((point) => point[field]) });
  return html`<div class="trends">
    ${lines('Lag, records', moments, [of('lag')])} ${lines('Lag, time', moments, [of('lagSeconds')], duration)}
    ${lines('Records a second', moments, [of('arrivalRate', 'arriving', 'flagged'), of('readRate', 'read')])}
  </div>`;
}

const summary = (group) =>
  html`<div class="actions">
    ${statusTag(group)}
    <span class="summary"
      >${listed(group.findings)} ${lag(group)}
      ${group.catchUpSeconds === undefined ? nothing : `It will be gone in ${duration(group.catchUpSeconds)}.`}</span
    >
  </div>`;

export function health() {
  const { health: group } = watched();
  if (!group) return shown(latestHealth(), () => nothing);
  return html`<section class="panel health" aria-label="Health now">
    ${group.isGone ? nothing : summary(group)} ${doubt(group)}${charts(group.series)}${group.steering ? steering(group.steering) : nothing}
  </section>`;
}
