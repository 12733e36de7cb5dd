// Lists of any length: searched, paged, and drawn as tables.
import { figure } from '../format.js';
import { html, nothing, repeat } from '../lit.js';
import { adjust, state } from '../state.js';
import { button } from './controls.js';

export const listState = (name) => state.lists[name] ?? {};
export const setList = (name, change) => adjust('lists', { [name]: { ...listState(name), ...change } });
export const contains = (query, ...texts) => texts.some((text) => text?.toLowerCase().includes(query));

export const searchBox = (name, label) =>
  html`<input
    type="search"
    aria-label=${label}
    placeholder=${label}
    autocomplete="off"
    spellcheck="false"
    .value=${listState(name).query ?? ''}
    @input=${({ target }) => setList(name, { query: target.value, page: 0 })}
  />`;

/** For a list that may be short. The box stays for as long as it holds a search. */
export const searchAbove = (name, label, isLong) =>
  isLong || listState(name).query ? html`<div class="tools">${searchBox(name, label)}</div>` : nothing;

/** The items that match the list's search, which `matches` is given in lower case. */
export function searched(name, items, matches) {
  const query = listState(name).query?.trim().toLowerCase();
  return query ? items.filter((item) => matches(item, query)) : items;
}

/** Draws the list's page of the items, and the way to the others. It starts on the page of the item at `around`. */
export function paged(name, items, size, draw, { none = 'Nothing matches.', around = 0 } = {}) {
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(listState(name).page ?? Math.floor(Math.max(0, around) / size), last);
  const turn = (text, to) => button(text, () => setList(name, { page: to }), { off: to < 0 || to > last });
  if (items.length === 0) return html`<p class="none">${none}</p>`;
  return html`${draw(items.slice(page * size, (page + 1) * size))}
  ${
    last > 0
      ? html`<div class="pager">
          <span role="status"
            >${figure(page * size + 1)}–${figure(Math.min(items.length, (page + 1) * size))} of
            ${figure(items.length)}</span
          >${turn('Previous', page - 1)} ${turn('Next', page + 1)}
        </div>`
      : nothing
  }`;
}

/**
 * A column is `{label, cell, kind}`, or false to leave it out. The first names its row. Where there is no room for
 * columns, each cell shows its own label.
 */
export function table(
  label,
  allColumns,
  rows,
  { key = (_, index) => index, kind = () => '', detail = () => undefined } = {},
) {
  const [first, ...columns] = allColumns.filter(Boolean);
  const draw = (row) => {
    const more = detail(row);
    return html`<tr class=${kind(row)}>
        <th scope="row">${first.cell(row)}</th>
        ${columns.map((column) => html`<td class=${column.kind ?? 'number'} data-label=${column.label}>${column.cell(row)}</td>`)}
      </tr>
      ${
        more
          ? html`<tr class="detail">
              <td colspan=${columns.length + 1}>${more}</td>
            </tr>`
          : nothing
      }`;
  };
  return html`<div class="table">
    <table aria-label=${label}>
      <thead>
        <tr>
          <th scope="col">${first.label}</th>
          ${columns.map((column) => html`<th scope="col" class=${column.kind ?? 'number'}>${column.label}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${repeat(rows, key, draw)}
      </tbody>
    </table>
  </div>`;
}

/** A button that opens its row of a list, and closes any other. */
export function opener(name, id, content) {
  const isOpen = listState(name).open === id;
  return html`<button
    type="button"
    class="opener"
    aria-expanded=${isOpen}
    @click=${() => setList(name, { open: isOpen ? null : id })}
  >
    ${content}
  </button>`;
}
