// Each strategy's figures, and for the chosen one who gets what and why.
import { answer } from '../answers.js';
import { get, post } from '../api.js';
import { figure, plural, span } from '../format.js';
import { chosen, edit, loadTitle, shownLoad } from '../group/group.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { html, live, nothing } from '../lit.js';
import { bar } from '../parts/chart.js';
import { button } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { table } from '../parts/list.js';
import { notes, shown, skippedNotes } from '../parts/messages.js';
import { moveTable } from '../parts/partitions.js';
import { roster } from '../parts/roster.js';
import { update } from '../state.js';
import { groupBy, most, own } from '../util.js';

const REASONS = {
  'owner-left': 'Its owner left',
  unsubscribed: 'Its owner no longer reads the topic',
  draining: 'Its owner is draining',
  'over-cap': 'Its owner was over its cap',
  'co-partitioned': 'To join its bundle',
  recomputed: 'The strategy ignores present owners',
  load: 'To even out the load',
  balance: 'To even out the counts',
  'topic-spread': 'To spread the topic',
  host: 'To lighten a host',
  rack: 'To be read in its own rack',
  chain: 'To make room for another move',
};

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
      { label: 'Widest gap in a topic', cell: (row) => figure(row.metrics.balance.topicSkew) },
      has('hosts') && { label: 'Partitions a host', cell: ({ metrics: { hosts } }) => span(hosts?.min, hosts?.max) },
      has('locality') && { label: 'Across racks', cell: (row) => figure(row.metrics.locality?.crossRack) },
      current && migration('Moved', 'moved'),
      results.some((row) => row.metrics.migration.inherited > 0) && migration('Inherited', 'inherited'),
      current && migration('Paused', 'paused'),
      results.some((row) => row.metrics.migration.pending) && migration('Still to move', 'pending'),
    ],
    rows,
    {
      key: (row) => row.strategy,
      kind: (row) => (row.strategy === picked ? 'picked' : row.strategy ? '' : 'baseline'),
    },
  );
}

/** The current state leaves out what a member held that has left, or no longer reads the topic. The moves tell of it. */
function withGivers(assignment, moves) {
  const givers = [...groupBy(moves, (move) => move.from)].map(([id, given]) => {
    const topics = [...groupBy(given, (move) => move.topic)].map(([topic, some]) => [
      topic,
      some.map((move) => move.partition),
    ]);
    return [id, { ...Object.fromEntries(topics), ...own(assignment, id) }];
  });
  return { ...assignment, ...Object.fromEntries(givers) };
}

/** Only the chosen strategy is explained: the moves of all would be most of a large answer. */
async function explain(group, strategy, signal) {
  const {
    current,
    results: [result],
  } = await post('comparisons', { ...group, strategies: [strategy], explain: true }, signal);
  const moves = (result.moves ?? []).map((move) => ({ ...move, why: REASONS[move.reason] ?? move.reason }));
  return { group, result, moves, before: current && withGivers(current.assignment, moves) };
}

function outcome({ group, result, moves, before }, descriptions) {
  const names = namesOf(group, before);
  return html`<section class="panel outcome">
      <header>
        <h2>Under ${result.strategy}</h2>
        ${button('Use as the current state', () => edit('adopt', result.assignment))}
      </header>
      <p class="muted">
        ${descriptions.find(({ name }) => name === result.strategy)?.description} It is ${result.protocol}.
      </p>
      ${notes(result.warnings.map(({ message }) => message))}
      ${roster('after', holdings(group, result.assignment, before), names, { measured: false })}
    </section>
    ${
      before
        ? html`<section class="panel moves">
            <h2>${plural(moves.length, 'move')}</h2>
            ${moveTable('moves', moves, names)}
          </section>`
        : nothing
    }`;
}

export function strategies(compared) {
  const { group, results, skipped, recommendation } = compared;
  const { strategy } = chosen(results, recommendation.strategy);
  const catalog = answer('strategies', [], (signal) => get('strategies', signal), { lasting: true });
  const explained = answer('explanation', [group, strategy], (signal) => explain(group, strategy, signal), {
    lasting: true,
  });
  return html`<section class="panel">
      <h2>What each strategy would do</h2>
      ${figures(compared, strategy)}${skippedNotes(skipped)}
    </section>
    ${shown(explained, (value) => outcome(value, catalog.value?.items ?? []))}
    ${curlButton('comparisons', { ...group, explain: true })}`;
}
