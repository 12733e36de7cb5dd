// Fields and buttons. A field tells of a new value once it is complete, and null stands for an empty one.
import { figure } from '../format.js';
import { html, live, nothing } from '../lit.js';

/** Moves the focus once the page has been drawn again. */
export const focusSoon = (selector) => queueMicrotask(() => document.querySelector(selector)?.focus());

/** One that is `off` can still hold the focus, so the keyboard does not lose its place. One that acts `once` ignores the
 * second click of a double click, which would land on whatever took its place. */
export const button = (text, act, { kind = '', off = false, once = false, label } = {}) =>
  html`<button
    type="button"
    class=${kind}
    aria-label=${label ?? nothing}
    aria-disabled=${off || nothing}
    @click=${({ detail }) => off || (once && detail > 1) || act()}
  >
    ${text}
  </button>`;

/** A value that breaks the rule is not passed on, and the rule shows in the field's own unit. */
export function numberField(
  label,
  value,
  onChange,
  { min = 0, max = 1e15, whole = true, unit = '', empty, name } = {},
) {
  const rule = `${whole ? 'A whole number' : 'A number'} from ${figure(min)}${max < 1e15 ? ` to ${figure(max)}` : ''}${unit && ` ${unit}`}.`;
  const changed = ({ target }) => target.validity.valid && onChange(target.value === '' ? null : target.valueAsNumber);
  return html`<label class="field"
    ><span>${label}${unit && `, ${unit}`}</span>
    <input
      type="number"
      aria-label=${name ?? nothing}
      min=${min}
      max=${max}
      step=${whole ? 1 : 'any'}
      ?required=${empty === undefined}
      placeholder=${empty ?? nothing}
      .value=${String(value ?? '')}
      @change=${changed}
    />
    <small class="rule">${rule}</small></label
  >`;
}

export const textField = (label, value, onChange, { empty, name } = {}) =>
  html`<label class="field"
    ><span>${label}</span>
    <input
      aria-label=${name ?? nothing}
      placeholder=${empty ?? nothing}
      autocomplete="off"
      spellcheck="false"
      .value=${value ?? ''}
      @change=${({ target }) => onChange(target.value.trim() || null)}
  /></label>`;

export const checkbox = (label, checked, onChange, { disabled = false } = {}) =>
  html`<label class="check">
    <input
      type="checkbox"
      .checked=${live(Boolean(checked))}
      ?disabled=${disabled}
      @change=${({ target }) => onChange(target.checked)}
    /><span>${label}</span></label
  >`;

/** The options are `[value, text]`. */
export const select = (label, options, value, onChange, { name } = {}) =>
  html`<label class="field"
    ><span>${label}</span>
    <select aria-label=${name ?? nothing} @change=${({ target }) => onChange(options[target.selectedIndex][0])}>
      ${options.map(([option, text = option]) => html`<option .selected=${live(option === value)}>${text}</option>`)}
    </select></label
  >`;

export function fileButton(text, onFile) {
  const chosen = ({ target }) => {
    const [file] = target.files;
    if (file) onFile(file);
    target.value = '';
  };
  return html`<label class="button">${text}<input type="file" class="unseen" @change=${chosen} /></label>`;
}

function moveByArrow(event) {
  const all = [...event.currentTarget.querySelectorAll('[role=tab]')];
  const at = all.indexOf(event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  all.at(to).focus();
  all.at(to).click();
}

/** `choices` has a `title` under each key. */
export const tabs = (label, choices, current, onChange, kind = '') =>
  html`<div class="tabs ${kind}" role="tablist" aria-label=${label} @keydown=${moveByArrow}>
    ${Object.entries(choices).map(([key, { title }]) => html`<button type="button" role="tab" aria-selected=${key === current} tabindex=${key === current ? 0 : -1} @click=${() => key === current || onChange(key)}>${title}</button>`)}
  </div>`;
