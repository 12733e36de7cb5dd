// What the watch says of the open group now, and its last hour. The views below it keep to the moment when it was opened.
import { answer } from '../answers.js';
import { duration, moment, plural, timeOfDay, words } from '../format.js';
import { html, nothing } from '../lit.js';
import { lines } from '../parts/chart.js';
import { button } from '../parts/controls.js';
import { shown } from '../parts/messages.js';
import { progress } from '../sources/load.js';
import { healthOf, openWatched, statusTag } from '../sources/overview.js';
import { state } from '../state.js';
import { steering } from './steering.js';

/** Each code once. */
const listed = (findings) =>
  [...new Map(findings.map(({ code, since }) => [code, `${words(code)}, since ${timeOfDay(since)}.`])).values()].join(
    ' ',
  );

function doubt({ stale, problem, readAt, pending, status, findings }) {
  if (stale) return html`<p class="error">${problem} These figures are stale: they are from ${moment(readAt)}.</p>`;
  const serious = pending.filter(({ severity }) => severity !== 'info');
  if (serious.length > 0)
    return html`<p class="notes">
      ${listed(serious)} That has not lasted yet, and a burst or a deploy could explain it. Wait before you act on it.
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

export function health() {
  const { watchedIn, name } = state.base;
  const now = answer('health', [], (signal) => healthOf(watchedIn, name, signal), { live: true });
  return html`<section class="panel health" aria-label="Health now">
    ${shown(
      now,
      (group) =>
        html`<div class="actions">
            ${statusTag(group)}
            <span class="summary"
              >${listed(group.findings)}
              ${lag(group)}
              ${group.catchUpSeconds === undefined ? nothing : `It will be gone in ${duration(group.catchUpSeconds)}.`}</span
            >
            ${button('Diagnose the latest reading', () => openWatched(watchedIn, name))}
          </div>
          ${doubt(group)}${charts(group.series)}${steering(watchedIn, name, group.steering)}`,
    )}
    ${progress()}
  </section>`;
}
