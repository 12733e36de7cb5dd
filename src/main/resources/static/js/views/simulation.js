// What a restart, a deploy or a failure costs under each strategy, in all and step by step.
import { answer } from '../answers.js';
import { post } from '../api.js';
import { figure, plural, span } from '../format.js';
import { chosen, hasRates, loadTitle, partitionCount, shownLoad } from '../group/group.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { objection, settingsOf, simulationOf, storyOf } from '../group/scenarios.js';
import { html, live, nothing } from '../lit.js';
import { bar, columns } from '../parts/chart.js';
import { button } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { listState, setList, table } from '../parts/list.js';
import { facts, problem, shown, skippedNotes } from '../parts/messages.js';
import { roster } from '../parts/roster.js';
import { state } from '../state.js';
import { memo, most } from '../util.js';
import { scenarioForm } from './scenario.js';
import { strategyChoice } from './strategies.js';

/** Members × (members + partitions), up to which each step's assignment is fetched too. */
const MOST_DRAWN = 20_000;

const requestOf = memo((group, current, scenario) => simulationOf(group, current, settingsOf(group, scenario)));

/** One call for each strategy, so that each has the service's whole allowance of work and time. */
async function play(group, request, strategies, signal) {
  const assignments =
    group.members.length * (group.members.length + partitionCount(group)) <= MOST_DRAWN &&
    request.events.length * partitionCount(group) <= MOST_DRAWN;
  const [results, refused] = [[], []];
  for (const { strategy } of strategies) {
    try {
      results.push(...(await post('simulations', { ...request, assignments, strategies: [strategy] }, signal)).results);
    } catch (error) {
      if (!error.status) throw error;
      refused.push({ strategy, reason: error.message, error });
    }
  }
  if (results.length === 0) throw refused[0].error;
  return { group, request, results, refused };
}

function totals(group, results, picked) {
  const top = most(results, (row) => row.totals.unreadPartitionMs);
  const total = (label, field) => ({ label, cell: (row) => figure(row.totals[field]) });
  return table(
    'Totals',
    [
      { label: 'Strategy', cell: ({ strategy }) => strategyChoice(strategy, picked) },
      {
        label: 'Unread partition-seconds',
        kind: 'wide',
        cell: ({ totals: { unreadPartitionMs } }) =>
          html`<span class="amount">${figure(unreadPartitionMs / 1000)}</span>${bar(unreadPartitionMs, top)}`,
      },
      total('Rebalances', 'rebalances'),
      total('Generations', 'generations'),
      total('Moved', 'moved'),
      total('Inherited', 'inherited'),
      total('Paused', 'paused'),
      results.some((row) => row.totals.load) && {
        label: `${loadTitle(group, 'Peak load')}${hasRates(group) ? ',' : ''} after`,
        cell: (row) => figure(shownLoad(group, row.totals.load?.max)),
      },
      { label: 'Partitions each, after', cell: ({ totals: { balance } }) => span(balance.min, balance.max) },
    ],
    results,
    { key: (row) => row.strategy, kind: (row) => (row.strategy === picked ? 'picked' : '') },
  );
}

/** The group at a step. Its members are those of the assignment; a restarted `c1` is `c1~1`. */
const groupAt = memo((group, assignment) => {
  const byId = new Map(group.members.map((member) => [member.id, member]));
  return {
    ...group,
    members: Object.keys(assignment).map((id) => ({ ...(byId.get(id) ?? byId.get(id.replace(/~\d+$/, ''))), id })),
  };
});

function stepByStep({ group, request }, result, names) {
  const story = storyOf(result, names.short);
  const at = Math.min(listState('steps').at ?? 0, story.length - 1);
  const go = (to) => setList('steps', { at: to });
  const { told, metrics, assignment } = story[at];
  const before =
    story.slice(0, at).findLast((step) => step.assignment)?.assignment ?? result.start?.assignment ?? request.previous;
  const handed = (step) => (step.metrics ? step.metrics.migration.moved + step.metrics.migration.inherited : 0);
  return html`<section class="panel timeline">
    <h2>Step by step under ${result.strategy}</h2>
    ${
      story.length < 2
        ? nothing
        : html`${columns(
              'Partitions that change hands at each step',
              story.map((step, index) => ({
                value: handed(step),
                title: step.told,
                kind: index === at ? 'picked' : '',
                pick: () => go(index),
              })),
              { ends: ['1', figure(story.length)] },
            )}
            <div class="tools">
              ${button('Back', () => go(at - 1), { off: at === 0, label: 'Step back' })}
              <input
                type="range"
                aria-label="Step"
                min="1"
                max=${story.length}
                .value=${live(String(at + 1))}
                @input=${({ target }) => go(target.valueAsNumber - 1)}
              />
              ${button('Forward', () => go(at + 1), { off: at === story.length - 1, label: 'Step forward' })}
            </div>`
    }
    <h3 role="status">Step ${figure(at + 1)} of ${figure(story.length)}: ${told}</h3>
    ${
      metrics
        ? facts([
            ['Members', figure(metrics.balance.members)],
            ['Moved', figure(metrics.migration.moved)],
            ['Inherited', figure(metrics.migration.inherited)],
            ['Paused', figure(metrics.migration.paused)],
            ['Partitions a member', span(metrics.balance.min, metrics.balance.max)],
            metrics.load && [loadTitle(group, 'Peak load'), figure(shownLoad(group, metrics.load.max))],
          ])
        : nothing
    }
    ${assignment ? roster('step', holdings(groupAt(group, assignment), assignment, before), names, { measured: false }) : nothing}
  </section>`;
}

function outcome(played, { group, recommendation, skipped = [] }, names) {
  const result = chosen(played.results, recommendation.strategy);
  return html`<section class="panel">
      <header>
        <h2>In all</h2>
        <span class="muted"
          >${plural(result.totals.rebalances, 'rebalance')}, from
          ${played.request.previous ? 'the present owners' : "each strategy's own settled assignment"}</span
        >
      </header>
      ${totals(group, played.results, result.strategy)}${skippedNotes([...skipped, ...played.refused])}
      <p class="muted">
        Unread time is a model of Kafka's classic protocol. Set the eager pause to your consumers'
        <code>rebalance-latency-avg</code> before you choose by it.
      </p>
    </section>
    ${stepByStep(played, result, names)}`;
}

export function simulation(compared) {
  const { group, current, results } = compared;
  const names = namesOf(group, current?.assignment);
  const settings = settingsOf(group, state.scenario);
  const outcomeOrObjection = () => {
    const message = objection(group, settings);
    if (message) return problem({ message });
    const request = requestOf(group, current, state.scenario);
    const played = answer('simulation', [request], (signal) => play(group, request, results, signal), {
      lasting: true,
    });
    return html`${shown(played, (value) => outcome(value, compared, names))}${curlButton('simulations', request)}`;
  };
  return html`${scenarioForm(compared, settings, names)}${outcomeOrObjection()}`;
}
