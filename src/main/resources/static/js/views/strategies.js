// Each strategy's figures, and for the chosen one who gets what and why.
import { answer } from '../answers.js';
import { get, post } from '../api.js';
import { figure, span } from '../format.js';
import { chosen, comparison, edit, openGroup, loadTitle, shownLoad } from '../group/group.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { html, live, nothing } from '../lit.js';
import { bar } from '../parts/chart.js';
import { button } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { table } from '../parts/list.js';
import { notes, shown, skippedNotes } from '../parts/messages.js';
import { movePanel } from '../parts/partitions.js';
import { roster } from '../parts/roster.js';
import { load, progress } from '../sources/load.js';
import { state, update } from '../state.js';
import { most } from '../util.js';

/** A row's heading that picks its strategy, for this view and the simulation alike. */
export const strategyChoice = (strategy, picked, tag) =>
  html`<label class="check"
    ><input type="radio" name="strategy" .checked=${live(strategy === picked)} @change=${() => update({ strategy })} />
    <span>${strategy}</span>${tag ? html`<span class="tag">${tag}</span>` : nothing}</label
  >`;

function figures({ group, current, results, recommendation }, picked) {
  const rows = current ? [current, ...results] : results;
  const has = (part) => rows.some((row) => row.metrics[part]);
  const top = most(rows, (row) => row.metrics.load?.max);
  const migration = (label, field) => ({ label, cell: (row) => figure(row.strategy && row.metrics.migration[field]) });
  const tag = (strategy) => recommendation.action === 'switch' && recommendation.strategy === strategy && 'recommended';
  return table(
    'Strategies',
    [
      {
        label: 'Strategy',
        cell: ({ strategy }) => (strategy ? strategyChoice(strategy, picked, tag(strategy)) : 'As it stands'),
      },
      has('load') && {
        label: loadTitle(group, 'Peak load'),
        kind: 'wide',
        cell: ({ metrics: { load } }) =>
          html`<span class="amount">${figure(shownLoad(group, load?.max))}</span>${bar(load?.max ?? 0, top)}`,
      },
      { label: 'Partitions a member', cell: ({ metrics: { balance } }) => span(balance.min, balance.max) },
      { label: 'Widest gap in a topic, partitions', cell: (row) => figure(row.metrics.balance.topicSkew) },
      has('hosts') && { label: 'Partitions a host', cell: ({ metrics: { hosts } }) => span(hosts?.min, hosts?.max) },
      has('locality') && { label: 'Partitions across racks', cell: (row) => figure(row.metrics.locality?.crossRack) },
      current && migration('Partitions moved', 'moved'),
      results.some((row) => row.metrics.migration.inherited > 0) && migration('Partitions inherited', 'inherited'),
      current && migration('Partitions paused', 'paused'),
      results.some((row) => row.metrics.migration.pending) && migration('Partitions still to move', 'pending'),
    ],
    rows,
    {
      key: (row) => row.strategy,
      kind: (row) => (row.strategy === picked ? 'picked' : row.strategy ? '' : 'baseline'),
    },
  );
}

/** Only the chosen strategy is explained: the moves of all would be most of a large answer. */
const explainedCall = (group, strategy) => ({ ...group, strategies: [strategy], explain: true });

/** A click just after typing comes before the answer for what was typed, and must wait for that. */
function adopt(strategy, assignment) {
  if (!comparison().pending) return edit('adopt', assignment);
  const ask = (signal) => post('comparisons', { ...openGroup(), strategies: [strategy] }, signal);
  return load('Working out the assignment.', ask, ({ results }) => edit('adopt', results[0].assignment));
}

function outcome({ group, current, results: [result] }, descriptions, use) {
  const before = current && result.before;
  const names = namesOf(group, before);
  return html`<section class="panel outcome">
      <header>
        <h2>Under ${result.strategy}</h2>
        ${button('Use as the current state', use, { once: true })}
      </header>
      <p class="muted">
        ${descriptions.find(({ name }) => name === result.strategy)?.description} It is ${result.protocol}.
      </p>
      ${notes(result.warnings.map(({ message }) => message))}
      ${roster('after', holdings(group, result.assignment, before), names, { measured: false })}
    </section>
    ${before ? movePanel('moves', result.moves, names) : nothing}`;
}

export function strategies(compared) {
  const { group, results, skipped, recommendation } = compared;
  const { strategy, assignment } = chosen(results, recommendation.strategy);
  const catalog = answer('strategies', [], (signal) => get('strategies', signal), { lasting: true });
  const call = explainedCall(group, strategy);
  const explain = async (signal) => ({ group, ...(await post('comparisons', call, signal)) });
  const explained = answer('explanation', [group, strategy], explain, { lasting: true });
  return html`<section class="panel">
      <h2>What each strategy would do</h2>
      ${figures(compared, strategy)}${skippedNotes(skipped)}
    </section>
    ${state.failure ? progress() : nothing}
    ${shown(explained, (value) => outcome(value, catalog.value?.items ?? [], () => adopt(strategy, assignment)))}
    ${curlButton('comparisons', call)}`;
}
