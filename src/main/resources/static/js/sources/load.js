// Opening a group, whatever its source.
import { html, nothing } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { problem } from '../parts/messages.js';
import { FRESH, navigate, state, subscribe, update } from '../state.js';

/** Shows a group. Somebody who was reading generations goes on doing so, if it has any. */
export function open(base, more = {}) {
  const view = state.view === 'generations' && base.request.groupId ? state.view : FRESH.view;
  navigate({ ...FRESH, view, base: { warnings: [], ...base }, place: null, opening: null, ...more });
  focusSoon('h1');
}

/** Goes to something that is followed live. */
export function visit(work) {
  navigate({ ...FRESH, base: null, opening: null, ...work });
  focusSoon('h1');
}

let running;
subscribe(() => running && state.loading?.controller !== running && running.abort());

/** Fetches something, and uses it unless the user has done anything else since. */
export async function load(what, ask, use, { seconds = 0 } = {}) {
  running?.abort();
  const controller = new AbortController();
  const started = Date.now();
  const tick = () =>
    update({ failure: null, loading: { controller, what, seconds, elapsed: (Date.now() - started) / 1000 } });
  running = controller;
  tick();
  const timer = setInterval(() => controller.signal.aborted || tick(), 250);
  try {
    const result = await ask(controller.signal);
    if (!controller.signal.aborted) use(result);
  } catch (failure) {
    if (controller.signal.aborted) return;
    update({ loading: null, failure });
    focusSoon('.failure');
  } finally {
    clearInterval(timer);
  }
}

/** The wait for a group, or why it did not come. */
export function progress(describe = problem) {
  if (state.failure) return html`<div class="failure" tabindex="-1">${describe(state.failure)}</div>`;
  if (!state.loading) return nothing;
  const { what, seconds, elapsed } = state.loading;
  const sampling = elapsed < seconds;
  return html`<div class="loading">
    <p>
      <span role="status">${what}</span>
      ${sampling ? `The second reading is in about ${Math.ceil(seconds - elapsed)} s.` : nothing}
    </p>
    <progress aria-label=${what} max=${seconds || 1} value=${sampling ? elapsed : nothing}></progress
    >${button('Cancel', () => update({ loading: null }))}
  </div>`;
}
