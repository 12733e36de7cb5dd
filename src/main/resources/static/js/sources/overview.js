// Every group of a watched cluster, worst first.
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { duration, figure, moment, plural, timeOfDay, words } from '../format.js';
import { html, nothing } from '../lit.js';
import { button } from '../parts/controls.js';
import { listState, paged, searchBox, setList, table } from '../parts/list.js';
import { shown } from '../parts/messages.js';
import { load, open } from './load.js';

const LIST = 'overview';
const MOST_ROWS = 1000;

export const healthOf = (cluster, groupId, signal) => get(pathOf('clusters', cluster, 'groups', groupId, 'health'), signal);

export const statusTag = ({ status, stale }) =>
  html`<span class="tag ${status}">${status}</span>${stale ? html` <span class="tag warn">stale</span>` : nothing}`;

/** Opens the group as the watch last saw it. */
export const openWatched = (cluster, groupId, more = {}) =>
  load(
    `Opening ${groupId}.`,
    async (signal) => {
      const health = await healthOf(cluster, groupId, signal);
      if (!health.request) throw new Error(health.problem);
      return health;
    },
    ({ readAt, request, warnings, steering: { historyId } }) =>
      open(
        {
          name: groupId,
          source: `Cluster ${cluster}, at ${moment(readAt)}`,
          request,
          warnings,
          watchedIn: cluster,
          historyId,
        },
        more,
      ),
  );

function counts(health) {
  const { query } = listState(LIST);
  const pick = (status) => setList(LIST, { query: query === status ? '' : status, page: 0 });
  return html`<div class="counts">
    ${Object.entries(health.counts).map(
      ([status, count]) =>
        html`<button type="button" aria-pressed=${query === status} @click=${() => pick(status)}>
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
    cell: (row) => html`${statusTag(row)} ${row.problem ?? row.findings.filter((code) => code !== row.status).map(words).join(', ')}`,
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

/** `unwatched` draws what stands in for it where the operator has turned the watch off. */
export function overview(cluster, unwatched) {
  const { query = '' } = listState(LIST);
  const path = `${pathOf('clusters', cluster, 'health')}?${new URLSearchParams({ limit: MOST_ROWS, search: query.toWellFormed() })}`;
  const health = answer(`health of ${cluster}`, [query], (signal) => get(path, signal), { live: true });
  if (health.error?.status === 404) return unwatched();
  return html`<div class="tools">${searchBox(LIST, 'Find a group, status or finding')}</div>
    ${shown(health, (value) => rows(cluster, value))}`;
}
