// A group from a configured cluster: from its watch, or from a sample taken now.
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { html, nothing } from '../lit.js';
import { button, numberField, tabs } from '../parts/controls.js';
import { contains, paged, searchBox, searched, table } from '../parts/list.js';
import { shown } from '../parts/messages.js';
import { adjust, navigate, state, update } from '../state.js';
import { load, open, progress } from './load.js';
import { overview, worstOf } from './overview.js';

function importGroup(name, groupId) {
  if (!document.querySelector('main [type=number]').reportValidity()) return;
  const seconds = state.cluster.sampleSeconds;
  const path = `${pathOf('clusters', name, 'groups', groupId)}${seconds > 0 ? `?sampleMs=${seconds * 1000}` : ''}`;
  const source = `Cluster ${name}, ${seconds > 0 ? `sampled for ${seconds} s` : 'read once'}`;
  load(
    `Reading ${groupId}.`,
    (signal) => get(path, signal),
    ({ request, warnings }) =>
      open({ name: groupId, source: `${source} at ${new Date().toLocaleString()}`, request, warnings }),
    { seconds },
  );
}

function groups(name) {
  const listed = answer(`groups of ${name}`, [], (signal) => get(pathOf('clusters', name, 'groups'), signal));
  return shown(listed, ({ items }) =>
    paged(
      'cluster',
      searched('cluster', items, (item, query) => contains(query, item.groupId)),
      10,
      (rows) =>
        table(
          'Groups',
          [
            {
              label: 'Group',
              cell: ({ groupId }) => button(groupId, () => importGroup(name, groupId), { kind: 'link' }),
            },
            { label: 'State', kind: 'text', cell: (item) => item.state },
            { label: 'Protocol', kind: 'text', cell: (item) => item.protocol },
          ],
          rows,
        ),
      { none: items.length === 0 ? 'This cluster has no consumer groups.' : undefined },
    ),
  );
}

const sampler = (name) =>
  html`<p>
      Two readings show the traffic, and the further apart the better. With 0 seconds there is one, which shows owners
      and lag.
    </p>
    <div class="fields">
      ${numberField('Sample time', state.cluster.sampleSeconds, (to) => adjust('cluster', { sampleSeconds: to }), { max: 60, unit: 'seconds' })}
    </div>
    <div class="tools">${searchBox('cluster', 'Find a group')}</div>
    ${groups(name)}`;

const WAYS = {
  overview: { title: 'Overview', draw: (name) => overview(name, () => sampler(name)) },
  sample: { title: 'Take a sample', draw: sampler },
};

const choose = (change) => update({ cluster: { ...state.cluster, ...change }, loading: null, failure: null });

export const cluster = () =>
  shown(
    answer('clusters', [], (signal) => get('clusters', signal)),
    ({ items }) => {
      if (items.length === 0)
        return html`<p class="none">
          No cluster is configured. The operator can add one under <code>allot.clusters</code>.
        </p>`;
      const { way = 'overview' } = state.cluster;
      const name = state.clusterName ?? items[0].name;
      const choice = (item) =>
        html`<button type="button" aria-pressed=${item.name === name} @click=${() => navigate({ opening: 'cluster', clusterName: item.name })}>
          <b>${item.name}</b> ${items.length > 1 ? worstOf(item.name) : nothing}
        </button>`;
      return html`<div class="tools">
          <div class="counts clusters" role="group" aria-label="Clusters">${items.map(choice)}</div>
          ${tabs('Way', WAYS, way, (to) => choose({ way: to }), 'pills')}
        </div>
        ${WAYS[way].draw(name)}${progress()}`;
    },
  );
