// What Allot does to a watched group, or would do, and the button that stops it.
import { pathOf, put } from '../api.js';
import { plural, timeOfDay, words } from '../format.js';
import { html, nothing } from '../lit.js';
import { button } from '../parts/controls.js';
import { table } from '../parts/list.js';
import { openWatched } from '../sources/overview.js';
import { update } from '../state.js';

const MODES = { act: 'Steering', off: 'Not steered', paused: 'Steering is paused', unable: 'Unable to steer' };

const PAUSE_NOTICE =
  'Steering stops at the next reading. A classic group then rebalances by its own assignor, which may undo the steps.';

const percent = (load) => (load === undefined ? '–' : `${Math.round(100 * load)}%`);
const named = (moves) => moves.map(({ topic, partition }) => `${topic}-${partition}`).join(', ');

const setPaused = (cluster, groupId, paused) =>
  put(pathOf('clusters', cluster, 'groups', groupId, 'steering'), { paused }).then(
    () => update({ notice: paused ? PAUSE_NOTICE : 'Steering goes on at the next reading.' }),
    (error) => update({ notice: error.message }),
  );

const stepTable = (steps) =>
  table(
    'Steps',
    [
      { label: 'Step', cell: (step) => timeOfDay(step.at) },
      { label: 'Outcome', kind: 'text', cell: (step) => words(step.outcome) },
      { label: 'Moved', kind: 'text', cell: (step) => named(step.moves) },
      { label: 'Busiest member before', cell: (step) => percent(step.peakBefore) },
      { label: 'Expected', cell: (step) => percent(step.peakExpected) },
      { label: 'After', cell: (step) => percent(step.peakAfter) },
    ],
    steps,
  );

export function steering(cluster, groupId, { mode, reason, moves, steps }) {
  if (mode === 'off' && moves.length === 0) return nothing;
  const isPaused = mode === 'paused';
  return html`<div class="actions steering">
      <span class="tag ${mode === 'unable' || isPaused ? 'warn' : ''}">${MODES[mode] ?? mode}</span>
      <span class="summary"
        >${reason} ${moves.length > 0 && mode !== 'act' ? `It would move ${named(moves)}.` : nothing}</span
      >
      ${steps.some((step) => step.generation) ? button('See what moved', () => openWatched(cluster, groupId, { view: 'generations' })) : nothing}
      ${mode === 'off' ? nothing : button(isPaused ? 'Resume' : 'Pause', () => setPaused(cluster, groupId, !isPaused))}
    </div>
    ${
      steps.length === 0
        ? nothing
        : html`<details>
            <summary>The last ${plural(steps.length, 'step')}, with the share of its time that the busiest member needs</summary>
            ${stepTable(steps)}
          </details>`
    }`;
}
