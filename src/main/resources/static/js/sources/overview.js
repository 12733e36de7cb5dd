// Every group of a watched cluster, worst first.
import { liveGroup } from '../address.js';
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { duration, figure, moment, plural, timeOfDay, words } from '../format.js';
import { html, nothing } from '../lit.js';
import { button } from '../parts/controls.js';
import { listState, paged, searchBox, setList, table } from '../parts/list.js';
import { shown } from '../parts/messages.js';
import { visit } from './load.js';

const LIST = 'overview';
const MOST_ROWS = 1000;

export const statusTag = ({ status, stale }) =>
  html`<span class="tag ${status}">${status}</span>${stale ? html` <span class="tag warn">stale</span>` : nothing}`;

export const STEERING_MODES = { act: 'Steering', off: 'Not steered', paused: 'Steering is paused', unable: 'Unable to steer' };

export const openWatched = (cluster, groupId) => visit(liveGroup(cluster, groupId));

function counts(health) {
  const { status: picked } = listState(LIST);
  const pick = (status) => setList(LIST, { status: picked === status ? undefined : status, page: 0 });
  return html`<div class="counts">
    ${Object.entries(health.counts).map(
      ([status, count]) =>
        html`<button type="button" aria-pressed=${picked === status} @click=${() => pick(status)}>
          <b class=${count > 0 ? status : 'was'}>${figure(count)}</b> ${status}
        </button>`,
    )}
    ${health.readAt ? html`<span class="muted">Read at ${timeOfDay(health.readAt)}</span>` : nothing}
  </div>`;
}

function caveats({ stale, problem, readAt, leftOut }) {
  const since = readAt ? `These figures are stale: they are from ${moment(readAt)}.` : '';
  return html`${stale && (problem || readAt) ? html`<p class="error" role="alert">${problem} ${since}</p>` : nothing}
  ${leftOut > 0 ? html`<p class="notes">Not watched: ${plural(leftOut, 'more group')}. The operator can raise <code>allot.watch.max-groups</code> and <code>allot.watch.max-partitions</code>.</p>` : nothing}`;
}

const columns = (cluster) => [
  { label: 'Group', cell: ({ groupId }) => button(groupId, () => openWatched(cluster, groupId), { kind: 'link' }) },
  {
    label: 'Status',
    kind: 'status',
    cell: (row) => html`${statusTag(row)} ${row.problem ?? row.findings.filter((code) => code !== row.status).map(words).join(', ')}
      ${row.steering === 'paused' || row.steering === 'unable' ? html`<span class="tag warn">${STEERING_MODES[row.steering]}</span>` : nothing}`,
  },
  { label: 'Members', cell: (row) => figure(row.members) },
  { label: 'Lag, records', cell: (row) => figure(row.lag) },
  {
    label: 'Lag, time',
    cell: ({ lagSeconds, catchUpSeconds }) =>
      html`${duration(lagSeconds)}${catchUpSeconds === undefined ? nothing : html` <small class="under">gone in ${duration(catchUpSeconds)}</small>`}`,
  },
  { label: 'Arriving a second', cell: (row) => figure(row.arrivalRate) },
  { label: 'Read a second', cell: (row) => figure(row.readRate) },
];

function rows(cluster, health) {
  const isEmpty = Object.values(health.counts).every((count) => count === 0);
  const none = health.readAt ? 'This cluster has no consumer groups that are watched.' : 'It has not been read yet.';
  return html`${caveats(health)}${counts(health)}
  ${paged(LIST, health.groups, 20, (some) => table('Groups', columns(cluster), some, { key: (row) => row.groupId }), { none: isEmpty ? none : undefined })}
  ${health.next ? html`<p class="muted">These are the first ${figure(MOST_ROWS)}. Search to find the others.</p>` : nothing}`;
}

/** What a cluster's button says of it. */
export function worstOf(cluster) {
  const path = `${pathOf('clusters', cluster, 'health')}?limit=1`;
  const { value } = answer(`worst of ${cluster}`, [], (signal) => get(path, signal), { live: true });
  if (!value) return nothing;
  if (value.stale) return html`<span class="tag ${value.problem ? 'critical' : 'warn'}">${value.problem ? 'cannot be read' : value.readAt ? 'stale' : 'not read yet'}</span>`;
  const worst = ['critical', 'warning', 'unclear'].find((status) => value.counts[status] > 0);
  return worst ? html`<span class="tag ${worst}">${figure(value.counts[worst])} ${worst}</span>` : html`<span class="tag healthy">no trouble</span>`;
}

/** `unwatched` draws what stands in for it where the operator has turned the watch off. */
export function overview(cluster, unwatched) {
  const { query = '', status = '' } = listState(LIST);
  const path = `${pathOf('clusters', cluster, 'health')}?${new URLSearchParams({ limit: MOST_ROWS, search: query.toWellFormed(), status })}`;
  const health = answer(`health of ${cluster}`, [query, status], (signal) => get(path, signal), { live: true });
  if (health.error?.status === 404) return unwatched();
  return html`<div class="tools">${searchBox(LIST, 'Find a group, topic, status or finding')}</div>
    ${shown(health, (value) => rows(cluster, value))}`;
}
