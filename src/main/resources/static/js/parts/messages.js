// Errors, notes, and the wait for an answer.
import { openGroup } from '../group/group.js';
import { html, nothing } from '../lit.js';
import { state } from '../state.js';
import { button } from './controls.js';
import { fieldAt, inPageWords } from './fields.js';

export const faultsOf = (error) => error.faults ?? [{ detail: error.message }];

const alert = (lines, more) => html`<div class="error" role="alert">${lines}${more}</div>`;

/** For text that the user typed, whose fields go by the API's names. */
export const problemAsTyped = (error, more = nothing) =>
  alert(
    faultsOf(error).map(
      ({ pointer, detail }) => html`<p>${pointer ? html`<code>${pointer}</code>` : nothing} ${detail}</p>`,
    ),
    more,
  );

export function problem(error, more = nothing) {
  const line = ({ pointer = '', detail }) => {
    // A message that names its own field needs no heading.
    const isNamed = /[a-z][A-Z]/.test(pointer.split('/').at(-1)) && detail.includes(pointer.split('/').at(-1));
    const field = !isNamed && fieldAt(pointer, state.base && openGroup());
    return html`<p>${field ? html`${field}: ` : nothing}${inPageWords(detail)}</p>`;
  };
  return alert(faultsOf(error).map(line), more);
}

export const mayPass = ({ status }) => status >= 500 || !status;

/** Draws an answer. One that is about to be replaced is dimmed, and one that failed leaves nothing behind. */
export function shown({ value, error, pending, retry }, draw) {
  if (error) return problem(error, mayPass(error) ? button('Try again', retry) : nothing);
  if (value === undefined) return html`<p class="none" role="status">Working…</p>`;
  return html`<div class="answer" aria-busy=${pending}>${draw(value)}</div>`;
}

export const notes = (messages) =>
  messages.length === 0
    ? nothing
    : html`<ul class="notes">
        ${messages.map((message) => html`<li>${inPageWords(message)}</li>`)}
      </ul>`;

export const skippedNotes = (skipped = []) =>
  notes(skipped.map(({ strategy, reason }) => `${strategy} is left out. ${reason}`));

/** Figures under their labels. Each is `[label, value]`, or false to leave it out. */
export const facts = (pairs, kind = 'figures') =>
  html`<dl class=${kind}>
    ${pairs
      .filter((pair) => pair && pair[1] !== undefined)
      .map(
        ([label, value]) =>
          html`<div>
            <dt>${label}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
  </dl>`;
