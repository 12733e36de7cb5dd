// A fleet as it is now, and its recorded assignments.
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { duration, figure, inOrder, plural } from '../format.js';
import { link } from '../link.js';
import { html, nothing } from '../lit.js';
import { bar } from '../parts/chart.js';
import { tabs } from '../parts/controls.js';
import { copyButton, curlButton } from '../parts/copy.js';
import { contains, listState, opener, paged, searchBox, searched, table } from '../parts/list.js';
import { facts, notes, shown } from '../parts/messages.js';
import { navigate, state } from '../state.js';
import { generationsOf } from './generations.js';

const MOST_NAMED = 50;

const some = (names) =>
  names.slice(0, MOST_NAMED).join(', ') +
  (names.length > MOST_NAMED ? `, and ${figure(names.length - MOST_NAMED)} more` : '');

/** Heaviest first. */
const holdings = ({ holds }) =>
  Object.entries(holds)
    .sort(([one, load], [other, otherLoad]) => otherLoad - load || inOrder(one, other))
    .map(([item, load]) => (load === null ? item : `${item} (${figure(load)})`));

function workerTable({ summary, workers }) {
  const hasLoads = summary.peakLoad !== undefined;
  const columns = [
    { label: 'Worker', cell: ({ id }) => opener('workers', id, id) },
    {
      label: 'State',
      kind: 'status',
      cell: (worker) =>
        html`<span class="tag ${worker.state === 'active' ? 'healthy' : 'warn'}">${worker.state}</span>
          ${worker.state === 'silent' ? `for ${duration(worker.heardMsAgo / 1000)}` : worker.address}`,
    },
    { label: 'Items', cell: ({ holds }) => figure(Object.keys(holds).length) },
    hasLoads && { label: 'Load', kind: 'wide', cell: ({ load }) => html`<span class="amount">${figure(load)}</span>${bar(load ?? 0, summary.peakLoad)}` },
  ];
  const detail = (worker) => listState('workers').open === worker.id && (some(holdings(worker)) || 'It holds nothing.');
  const found = searched('workers', workers, ({ id, address, holds }, query) =>
    contains(query, id, address, ...Object.keys(holds)),
  );
  return paged('workers', found, 20, (rows) => table('Workers', columns, rows, { key: ({ id }) => id, detail }), {
    none: workers.length === 0 ? 'No worker has a lease.' : undefined,
  });
}

function now(fleet, path) {
  const { summary, handovers, unowned } = fleet;
  return html`<section class="panel">
      ${facts([
        ['Workers', figure(summary.workers)],
        ['Items', figure(summary.items)],
        ['Without an owner', figure(summary.unowned)],
        ['Handed over so far', figure(summary.handedOver)],
        summary.meanLoad > 0 && ['Peak load', `${figure(Math.round((100 * summary.peakLoad) / summary.meanLoad))}% of the mean`],
      ])}
      ${summary.problem ? html`<p class="error" role="alert">${summary.problem}</p>` : nothing}
      ${notes(
        [
          summary.grantsInMs !== undefined &&
            `Allot or its Redis has just started. It grants nothing for another ${duration(summary.grantsInMs / 1000)}, until every earlier lease has ended.`,
          !summary.workKnown && 'Allot has no list of the items, so it takes what the workers hold for the work.',
          unowned.length > 0 && `No worker holds ${some(unowned)}.`,
          handovers.length > 0 &&
            `${plural(handovers.length, 'item')} will change hands: ${some(handovers.map(({ item, from, to }) => `${item} from ${from} to ${to}`))}.`,
        ].filter(Boolean),
      )}
      <div class="tools">${searchBox('workers', 'Find a worker or an item')}</div>
      ${workerTable(fleet)}
    </section>
    ${curlButton(path)}`;
}

const VIEWS = { workers: { title: 'Workers' }, generations: { title: 'Generations' } };

export function fleet(name) {
  const view = state.view in VIEWS ? state.view : 'workers';
  const path = pathOf('fleets', name);
  const workers = () =>
    shown(
      answer(path, [], (signal) => get(path, signal), { live: true }),
      (value) => now(value, path),
    );
  return html`<main>
    <header class="heading">
      <div>
        <p class="source"><span>Fleet, live</span></p>
        <h1 tabindex="-1" title=${name}>${name}</h1>
      </div>
      <div class="actions">${copyButton('Copy link', link)}</div>
    </header>
    ${tabs('View', VIEWS, view, (to) => navigate({ view: to }))}
    <div id="view" role="tabpanel" tabindex="-1" aria-label=${VIEWS[view].title}>
      ${view === 'workers' ? workers() : generationsOf(`fleet:${name}`, { live: true })}
    </div>
  </main>`;
}
