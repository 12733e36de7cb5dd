// What to do, and what it costs.
import { figure, span } from '../format.js';
import { loadTitle, partitionCount, shownLoad } from '../group/group.js';
import { html, nothing } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { snippet } from '../parts/copy.js';
import { inPageWords } from '../parts/fields.js';
import { facts } from '../parts/messages.js';
import { navigate, state, update } from '../state.js';

function editSettings() {
  update({ editor: 'settings' });
  focusSoon('.editor select');
}

/** A command with its options, or the plug-in's coordinates. */
const TO_COPY = /kafka-[a-z-]+\.sh(?: describe-producers| --[a-z-]+(?: [A-Z]+\b)?)+|dev\.allot:[a-z-]+/g;

/** `show` brings a member into view. */
export function advice(compared, names, show) {
  const { action, headline, reasons, steps, stop = [], startLike = [] } = compared.recommendation;
  const { protocol, assignor, client } = compared.group.running ?? {};
  const named = [...new Set([...compared.findings.flatMap(({ members = [] }) => members), ...stop, ...startLike])];
  const say = (sentence) => inPageWords(names.within(sentence, named));
  const mentioned = (text) => named.filter((id) => [' ', ',', '.'].some((end) => text.includes(` ${id}${end}`)));
  const step = ({ instruction, settings }, index) => {
    const lines = Object.entries(settings)
      .map(([key, value]) => `${key}=${value}`)
      .join('\n');
    return html`<li>
      <p>${say(instruction)}</p>
      <div class="pointers">
        ${mentioned(instruction).map((id) => button(names.name(id), () => show(id), { kind: 'pointer' }))}
      </div>
      ${(instruction.match(TO_COPY) ?? []).map((text) => snippet(text, `Copy ${text}`))}
      ${lines ? snippet(lines, `Copy the settings of step ${index + 1}`) : nothing}
    </li>`;
  };
  return html`<h3 class="headline">${headline}</h3>
    <p class="reasons">${reasons.map((reason) => html`<span>${say(reason)}</span> `)}</p>
    ${
      steps.length > 0
        ? html`<ol class="steps">
            ${steps.map(step)}
          </ol>`
        : nothing
    }
    ${action === 'switch' && !(protocol && assignor && client) ? html`<div class="actions">${button('Say what the group runs', editSettings)}</div>` : nothing}`;
}

const goTo = (text, change) =>
  button(text, () => {
    navigate(change);
    focusSoon('#view');
  });

const shift = (from, to) =>
  html`${from === undefined || from === to ? nothing : html`<span class="was">${from} → </span>`}${to}`;

function costOfSwitch({ group, current, results, recommendation: { strategy } }) {
  const after = results.find((result) => result.strategy === strategy)?.metrics;
  const now = current?.metrics;
  const counts = (metrics) => metrics && span(metrics.balance.min, metrics.balance.max);
  const peak = (metrics) => figure(shownLoad(group, metrics.load.max));
  return html`${
      after
        ? facts([
            after.load
              ? [loadTitle(group, 'Peak load'), shift(now?.load && peak(now), peak(after))]
              : ['Partitions a member', shift(counts(now), counts(after))],
            after.locality && [
              'Partitions across racks',
              shift(now?.locality && figure(now.locality.crossRack), figure(after.locality.crossRack)),
            ],
            now && [
              'Partitions moved',
              html`${figure(after.migration.moved)} <span class="was">of ${figure(partitionCount(group))}</span>`,
            ],
          ])
        : nothing
    }
    ${now ? html`<p class="muted">That is the rebalance alone. The switch's restarts come on top.</p>` : nothing}
    <div class="actions">
      ${goTo('See each move', { view: 'strategies', strategy })}
      ${goTo('Simulate a rolling restart', { view: 'simulation', strategy, scenario: { ...state.scenario, kind: 'restart' } })}
    </div>`;
}

function costOfScaling({ group, recommendation: { members, stop = [], startLike } }) {
  const add = members - group.members.length + stop.length;
  const change = add > 0 ? { kind: 'out', add, like: startLike } : { kind: 'in', remove: stop.length, first: stop, together: false };
  const scenario = { ...state.scenario, ...change, fromNow: true };
  return html`${facts([['Consumers', shift(figure(group.members.length), figure(members))]])}
    <div class="actions">
      ${goTo('See the sizing', { view: 'sizing' })}${goTo('Simulate it', { view: 'simulation', scenario })}
    </div>`;
}

const noSwitch = ({ recommendation: { action } }) =>
  html`<p>${action === 'keep' ? 'Nothing: no partition moves.' : 'That depends on what you find.'}</p>
    <div class="actions">
      ${goTo('Compare the strategies', { view: 'strategies' })}
      ${goTo('Simulate a deploy', { view: 'simulation', scenario: { ...state.scenario, kind: 'deploy' } })}
    </div>`;

export const cost = (compared) =>
  (({ switch: costOfSwitch, scale: costOfScaling })[compared.recommendation.action] ?? noSwitch)(compared);
