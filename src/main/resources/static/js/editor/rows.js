// What the editor's lists share.
import { html, repeat } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { inPageWords } from '../parts/fields.js';
import { paged, searchAbove, searched, setList } from '../parts/list.js';

const PAGE = 10;

/** The service's faults under a pointer, to show beside their cause. */
export const faultsAt = (faults, at) =>
  faults
    .filter(({ pointer }) => `${pointer}/`.startsWith(`${at}/`))
    .map(({ detail }) => html`<p class="error">${inPageWords(detail)}</p>`);

export const removeButton = (name, remove) =>
  button(
    '×',
    () => {
      remove();
      focusSoon('.adder input');
    },
    { kind: 'quiet', once: true, label: `Remove ${name}` },
  );

/** A list of things by name, with a search and a way to add one. */
export function rows(list, noun, items, { nameOf, matches, draw, add }) {
  const check = ({ target }) =>
    target.setCustomValidity(
      items.some((item) => nameOf(item) === target.value.trim()) ? `Another ${noun} has this name.` : '',
    );
  const submit = (event) => {
    event.preventDefault();
    const [input] = event.target.elements;
    add(input.value.trim());
    setList(list, { query: '', page: Math.floor(items.length / PAGE) });
    input.value = '';
  };
  return html`<form class="adder" @submit=${submit}>
      <input
        aria-label="New ${noun}"
        placeholder="New ${noun}"
        required
        pattern=".*\\S.*"
        maxlength="255"
        autocomplete="off"
        @input=${check}
      /><button>Add</button>
    </form>
    ${searchAbove(list, `Find a ${noun}`, items.length > PAGE)}
    ${paged(
      list,
      searched(list, items, matches),
      PAGE,
      (some) =>
        html`<ul class="rows">
          ${repeat(some, nameOf, (item) => html`<li>${draw(item)}</li>`)}
        </ul>`,
      { none: items.length === 0 ? `No ${noun}s yet.` : undefined },
    )}`;
}
