// What Allot does to a watched group, or would do, and the button that stops it.
import { pathOf, put } from '../api.js';
import { plural, timeOfDay, words } from '../format.js';
import { latestHealth } from '../group/watched.js';
import { html, nothing } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { table } from '../parts/list.js';
import { STEERING_MODES } from '../sources/overview.js';
import { navigate, state, update } from '../state.js';

const PAUSE_NOTICE =
  'Steering stops at the next reading. A classic group then rebalances by its own assignor, which may undo the steps.';

const percent = (load) => (load === undefined ? '–' : `${Math.round(100 * load)}%`);
const named = (moves) => moves.map(({ topic, partition }) => `${topic}-${partition}`).join(', ');

function setPaused(paused) {
  const { refresh } = latestHealth();
  put(pathOf('clusters', state.place.cluster, 'groups', state.place.groupId, 'steering'), { paused }).then(
    () => {
      refresh();
      update({ notice: paused ? PAUSE_NOTICE : 'Steering goes on at the next reading.' });
    },
    (error) => update({ notice: error.message }),
  );
}

function showMoves() {
  navigate({ view: 'generations', generations: {} });
  focusSoon('#view');
  queueMicrotask(() => document.querySelector('main > .tabs').scrollIntoView());
}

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

export function steering({ mode, reason, moves, steps }) {
  if (mode === 'off' && moves.length === 0) return nothing;
  const isPaused = mode === 'paused';
  return html`<div class="actions steering">
      <span class="tag ${mode === 'unable' || isPaused ? 'warn' : ''}">${STEERING_MODES[mode] ?? mode}</span>
      <span class="summary"
        >${reason} ${moves.length > 0 && mode !== 'act' ? `It would move ${named(moves)}.` : nothing}</span
      >
      ${steps.some((step) => step.generation) ? button('See what moved', showMoves) : nothing}
      ${mode === 'off' ? nothing : button(isPaused ? 'Resume' : 'Pause', () => setPaused(!isPaused))}
    </div>
    ${
      steps.length === 0
        ? nothing
        : html`<details>
            <summary>The last ${steps.length === 1 ? 'step' : plural(steps.length, 'step')}, with the share of its time that the busiest member needs</summary>
            ${stepTable(steps)}
          </details>`
    }`;
}
