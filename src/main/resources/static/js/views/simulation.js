// What a restart, a deploy or a failure costs under each strategy, in all and step by step.
import { answer } from '../answers.js';
import { post } from '../api.js';
import { figure, plural, runs, span } from '../format.js';
import { chosen, loadTitle, partitionCount, shownLoad } from '../group/group.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { objection, settingsOf, simulationOf, storyOf } from '../group/scenarios.js';
import { html, live, nothing } from '../lit.js';
import { bar, columns } from '../parts/chart.js';
import { button } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { listState, setList, table } from '../parts/list.js';
import { facts, mayPass, notes, problem, shown, skippedNotes } from '../parts/messages.js';
import { roster } from '../parts/roster.js';
import { state } from '../state.js';
import { memo, most } from '../util.js';
import { scenarioForm } from './scenario.js';
import { strategyChoice } from './strategies.js';

/** Members × (members + partitions), up to which each step's assignment is fetched too. */
const MOST_DRAWN = 20_000;
const MOST_LISTED = 6;
const REPLACEMENT = /~\d+$/;

const requestOf = memo((group, current, scenario) => simulationOf(group, current, settingsOf(group, scenario)));

/** One call for each strategy, so that each has the service's whole allowance of work and time. */
async function play(group, request, strategies, signal) {
  const assignments =
    group.members.length * (group.members.length + partitionCount(group)) <= MOST_DRAWN &&
    request.events.length * partitionCount(group) <= MOST_DRAWN;
  const callFor = (strategy) => ({ ...request, assignments, strategies: [strategy] });
  const [results, refused] = [[], []];
  for (const { strategy } of strategies) {
    try {
      results.push(...(await post('simulations', callFor(strategy), signal)).results);
    } catch (error) {
      if (!error.status) throw error;
      refused.push({ strategy, reason: error.message, error });
    }
  }
  if (results.length === 0) throw refused[0].error;
  return { group, request, callFor, results, refused };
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
        cell: ({ totals: { unreadPartitionMs, leftUnread } }) =>
          html`<span class="amount">${figure(unreadPartitionMs / 1000)}${leftUnread ? ' and rising' : ''}</span
            >${bar(unreadPartitionMs, top)}`,
      },
      total('Rebalances', 'rebalances'),
      total('Generations', 'generations'),
      total('Partitions moved', 'moved'),
      total('Partitions inherited', 'inherited'),
      total('Partitions paused', 'paused'),
      results.some((row) => row.totals.locality) && {
        label: 'Partitions across racks, after',
        cell: (row) => figure(row.totals.locality?.crossRack),
      },
      results.some((row) => row.totals.load) && {
        label: loadTitle(group, 'Peak load after'),
        cell: (row) => figure(shownLoad(group, row.totals.load?.max)),
      },
      { label: 'Partitions each, after', cell: ({ totals: { balance } }) => span(balance.min, balance.max) },
    ],
    results,
    { key: (row) => row.strategy, kind: (row) => (row.strategy === picked ? 'picked' : '') },
  );
}

const joiners = ({ events }) => events.flatMap((event) => event.events ?? event).flatMap((event) => event.member ?? []);

/** Finds a member of any step by its id. A restarted `c1` is `c1~1`. */
const membersOf = memo((group, request) => {
  const byId = new Map([...group.members, ...joiners(request)].map((member) => [member.id, member]));
  return (id) => ({ ...(byId.get(id) ?? byId.get(id.replace(REPLACEMENT, ''))), id });
});

const groupAt = memo((group, request, assignment) => ({
  ...group,
  members: Object.keys(assignment).map(membersOf(group, request)),
}));

const stepFigures = (group, { migration, balance, locality, load }) => [
  ['Partitions moved', figure(migration.moved)],
  ['Inherited', figure(migration.inherited)],
  ['Paused', figure(migration.paused)],
  ['Partitions a member', span(balance.min, balance.max)],
  locality && ['Partitions across racks', figure(locality.crossRack)],
  load && [loadTitle(group, 'Peak load'), figure(shownLoad(group, load.max))],
];

function stepByStep({ group, request }, result, names) {
  const memberOf = membersOf(group, request);
  const podOf = (id) =>
    `${memberOf(id).host ?? names.short(id.replace(REPLACEMENT, ''))}${REPLACEMENT.test(id) ? ' (new)' : ''}`;
  const story = storyOf(result, { short: names.short, podOf });
  const at = Math.min(listState('steps').at ?? 0, story.length - 1);
  const go = (to) => setList('steps', { at: to });
  const { told, metrics, assignment, unreadPartitionMs } = story[at];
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
    ${facts([
      metrics && ['Members', figure(metrics.balance.members)],
      ['Unread partition-seconds', figure(unreadPartitionMs / 1000)],
      ...(metrics ? stepFigures(group, metrics) : []),
    ])}
    ${assignment ? roster('step', holdings(groupAt(group, request, assignment), assignment, before), names, { measured: false }) : nothing}
  </section>`;
}

function leftUnread({ strategy, totals }) {
  const topics = Object.entries(totals.leftUnread ?? {}).map(([topic, numbers]) => `${topic} ${runs(numbers)}`);
  const more =
    topics.length > MOST_LISTED ? `, and partitions of ${plural(topics.length - MOST_LISTED, 'more topic')}` : '';
  return topics.length === 0
    ? nothing
    : problem({
        message: `Under ${strategy}, nobody is left to read ${topics.slice(0, MOST_LISTED).join('; ')}${more}. They stay unread until a member that can take them joins.`,
      });
}

function joining(request) {
  const about = ({ id, rack, capacity, topics, pattern }) =>
    [
      id,
      rack && `in rack ${rack}`,
      capacity && `with capacity ${capacity}`,
      (pattern ?? topics) && `reading ${pattern ?? (topics.length === 1 ? topics[0] : plural(topics.length, 'topic'))}`,
    ]
      .filter(Boolean)
      .join(' ');
  const all = joiners(request);
  return all.length === 0
    ? []
    : [
        `The new members are like their peers: ${all.slice(0, MOST_LISTED).map(about).join(', ')}${all.length > MOST_LISTED ? ', and so on' : ''}.`,
      ];
}

function outcome(played, { recommendation }, names, retry) {
  const result = chosen(played.results, recommendation.strategy);
  return html`<section class="panel">
      <header>
        <h2>In all</h2>
        <span class="muted"
          >${plural(result.totals.rebalances, 'rebalance')}, from
          ${played.request.previous ? 'the present owners' : "each strategy's own settled assignment"}</span
        >
      </header>
      ${leftUnread(result)}${totals(played.group, played.results, result.strategy)}${notes(joining(played.request))}
      ${skippedNotes(played.refused)}
      ${played.refused.some(({ error }) => mayPass(error)) ? html`<div class="actions">${button('Try again', retry)}</div>` : nothing}
      <p class="muted">
        Unread time is a model of Kafka's classic protocol. Set the eager pause to your consumers'
        <code>rebalance-latency-avg</code> before you choose by it.
      </p>
    </section>
    ${stepByStep(played, result, names)} ${curlButton('simulations', played.callFor(result.strategy))}`;
}

export function simulation(compared) {
  const { group, current, results, skipped = [] } = compared;
  const names = namesOf(group, current?.assignment);
  const settings = settingsOf(group, state.scenario);
  const outcomeOrObjection = () => {
    const message = objection(group, settings);
    if (message) return problem({ message });
    const request = requestOf(group, current, state.scenario);
    const played = answer('simulation', [request], (signal) => play(group, request, [...results, ...skipped], signal), {
      lasting: true,
    });
    return shown(played, (value) => outcome(value, compared, names, played.retry));
  };
  return html`${scenarioForm(compared, settings, names)}${outcomeOrObjection()}`;
}
