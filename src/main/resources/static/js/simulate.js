// The Simulate view.
import { call } from './api.js';
import { cards } from './cards.js';
import { chart, chartLegend } from './chart.js';
import { remember } from './curl.js';
import { byId, fill, h } from './dom.js';
import { figure, plural } from './format.js';
import { group } from './group.js';
import { SCENARIOS, describe } from './scenarios.js';
import { figureTable } from './table.js';

/** Every step brings each strategy's whole assignment, so a large group gets fewer events. */
const MOST_EVENTS = 30;
const MOST_PARTITION_EVENTS = 100_000;

const ROWS = [
  { label: 'Rebalances', value: (totals) => totals.rebalances },
  { label: 'Moved', value: (totals) => totals.moved },
  { label: 'Paused', value: (totals) => totals.paused },
  { label: 'Unread, partition-seconds', help: 'A model: the waits for absent members, and one heartbeat for each partition paused or inherited', value: (totals) => totals.unreadPartitionMs / 1000 },
];

let [scenario] = SCENARIOS.keys();

export function startSimulation(refresh) {
  const buttons = [...SCENARIOS.keys()].map((label) => h('button', {
    type: 'button',
    'aria-pressed': String(label === scenario),
    click: ({ target }) => {
      scenario = label;
      buttons.forEach((button) => button.setAttribute('aria-pressed', button === target));
      refresh();
    },
  }, label));
  byId('scenarios').append(...buttons);
  byId('scenario').addEventListener('change', () => byId('scenario').reportValidity() && refresh());
}

export async function showSimulation() {
  const form = new FormData(byId('scenario'));
  const millis = (field) => Math.round(1000 * form.get(field));
  const members = form.has('static') ? group.members.map((member) => ({ ...member, instanceId: member.instanceId ?? member.id })) : group.members;
  const size = group.topics.reduce((sum, topic) => sum + topic.partitions, members.length);
  const wanted = SCENARIOS.get(scenario)(members, millis('down'));
  const events = wanted.slice(0, Math.min(MOST_EVENTS, Math.ceil(MOST_PARTITION_EVENTS / size)));
  const body = JSON.stringify({ topics: group.topics, members, events, sessionTimeoutMs: millis('session'), heartbeatIntervalMs: millis('heartbeat') });
  remember('simulations', body);
  const { results } = await call('view', 'simulations', body);

  const reels = results.map(frames);
  const charts = ['moved', 'paused'].map((kind) => chart(`Partitions ${kind} so far`, reels.map((reel) => runningTotals(reel, kind))));
  fill(byId('simulation'),
    events.length < wanted.length && h('p', { class: 'notes' }, `The group is large, so this plays the first ${figure(events.length)} of ${plural(wanted.length, 'event')}.`),
    figureTable('In all', results.map((result) => ({ title: result.strategy, data: result.totals })), ROWS),
    chartLegend(results.map((result) => result.strategy)),
    h('div', { class: 'charts' }, charts.map(({ element }) => element)),
    timeline(results, reels, charts));
}

/** The start, then one frame for each rebalance and for each event that needs none. */
function frames({ start, steps }) {
  const reel = [{ ...start, label: 'Each strategy starts from its own settled assignment', note: 'settled' }];
  for (const { event, rebalances } of steps) {
    const { assignment, metrics } = reel.at(-1);
    if (rebalances.length === 0) reel.push({ assignment, metrics, label: describe(event, 0, 0), note: 'no rebalance' });
    rebalances.forEach((rebalance, part) => reel.push({ ...rebalance, before: reel.at(-1).assignment, label: describe(event, part, rebalances.length) }));
  }
  return reel;
}

function runningTotals(reel, kind) {
  let total = 0;
  return reel.map((frame) => (total += frame.before ? frame.metrics.migration[kind] : 0));
}

function timeline(results, reels, charts) {
  const last = reels[0].length - 1;
  const caption = h('p', { 'aria-live': 'polite' });
  const board = h('div', { class: 'board' });
  const slider = h('input', { type: 'range', min: 0, max: last, 'aria-label': 'Step', input: () => show(slider.valueAsNumber) });
  const stepper = (label, by) => h('button', { click: () => show(slider.valueAsNumber + by) }, label);

  function show(wanted) {
    const step = Math.max(0, Math.min(last, wanted));
    slider.value = step;
    caption.textContent = `Step ${step} of ${last}: ${reels[0][step].label}`;
    charts.forEach(({ mark }) => mark(step));
    fill(board, cards(group, reels.map((reel, index) => ({ ...reel[step], title: results[index].strategy }))));
  }
  show(1);
  return [h('div', { class: 'panel timeline' }, caption, stepper('Back', -1), slider, stepper('Next', 1)), board];
}
