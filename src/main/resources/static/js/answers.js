// The service's answers, derived from the state. A view says what it needs as it is drawn, and gets the answer
// for exactly those inputs: an earlier call is aborted, so a late answer has nowhere to land.
import { state, update } from './state.js';
import { same } from './util.js';

const REFRESH_MS = 5000;
const slots = new Map();

/**
 * Gives `{value, error, pending, retry, refresh}`. While a call is pending, `value` is the one before, if that was for the same
 * opened group. A `lasting` answer depends on its inputs alone, so it is kept while no view shows it. A `live` one is asked
 for again every few seconds while it is shown.
 */
export function answer(name, inputs, ask, { lasting = false, live = false } = {}) {
  let slot = slots.get(name);
  if (!slot || slot.base !== state.base || !same(slot.inputs, inputs)) {
    slot?.controller.abort();
    slot = start(name, ask, {
      inputs,
      lasting,
      live,
      base: state.base,
      value: slot?.base === state.base ? slot.value : undefined,
    });
  }
  slot.wanted = true;
  return slot;
}

function start(name, ask, fields) {
  const retry = () => {
    slots.delete(name);
    update({});
  };
  const refresh = () => {
    slot.controller.abort();
    start(name, ask, { ...fields, value: slot.value }).wanted = true;
    update({});
  };
  const slot = { ...fields, retry, refresh, pending: true, controller: new AbortController() };
  const settle = (outcome) => {
    Object.assign(slot, outcome, { pending: false });
    if (slots.get(name) !== slot) return;
    update({});
    if (slot.live) setTimeout(call, REFRESH_MS);
  };
  // A live call that hangs must not leave old figures standing as if they were new.
  const call = () =>
    ask(AbortSignal.any([slot.controller.signal, ...(slot.live ? [AbortSignal.timeout(3 * REFRESH_MS)] : [])])).then(
      (value) => settle({ value, error: undefined }),
      (error) => settle({ value: undefined, error }),
    );
  slots.set(name, slot);
  call();
  return slot;
}

/** Called after each drawing: drops what no view asked for, and says whether anything is still awaited. */
export function sweep() {
  for (const [name, slot] of slots) {
    if (!slot.wanted && (slot.pending || slot.error || !slot.lasting)) {
      slot.controller.abort();
      slots.delete(name);
    }
    slot.wanted = false;
  }
    return isAwaiting();
}

export const isAwaiting = () => [...slots.values()].some((slot) => slot.pending);
