// The fleets that the service coordinates.
import { answer } from '../answers.js';
import { get } from '../api.js';
import { figure } from '../format.js';
import { html } from '../lit.js';
import { button } from '../parts/controls.js';
import { contains, paged, searchAbove, searched, table } from '../parts/list.js';
import { shown } from '../parts/messages.js';
import { visit } from './load.js';

const COLUMNS = [
  { label: 'Fleet', cell: ({ fleet }) => button(fleet, () => visit({ place: { fleet } }), { kind: 'link' }) },
  { label: 'Workers', cell: (row) => figure(row.workers) },
  { label: 'Items', cell: (row) => figure(row.items) },
  { label: 'Without an owner', cell: (row) => figure(row.unowned) },
  { label: 'Peak load', cell: (row) => figure(row.peakLoad) },
];

export const fleets = () =>
  shown(
    answer('fleets', [], (signal) => get('fleets', signal), { live: true }),
    ({ items }) =>
      items.length === 0
        ? html`<p class="none">
            There is no fleet yet. <a href="docs/workers.md">The guide</a> shows how workers share tenants or shards.
          </p>`
        : html`${searchAbove('fleets', 'Find a fleet', items.length > 10)}
          ${paged(
            'fleets',
            searched('fleets', items, (row, query) => contains(query, row.fleet)),
            10,
            (rows) => table('Fleets', COLUMNS, rows, { key: (row) => row.fleet }),
          )}`,
  );
