// A table of figures in which each row's lowest is picked out.
import { h } from './dom.js';
import { figure } from './format.js';

/**
 * A column has a title and data, and does not compete if it is a reference.
 * A row has a label and reads its value from the data; it may word the value too.
 */
export function figureTable(caption, columns, rows) {
  const body = rows.filter((row) => columns.some((column) => row.value(column.data) !== undefined)).map((row) => {
    const rivals = columns.filter((column) => !column.reference).map((column) => row.value(column.data));
    const best = Math.min(...rivals);
    const cell = ({ data, reference }) => {
      const value = row.value(data);
      const text = value === undefined ? '–' : (row.text?.(data) ?? figure(value));
      const wins = !reference && value === best && rivals.some((rival) => rival > best);
      return h('td', {}, wins ? h('span', { class: 'best' }, text, h('span', { class: 'unseen' }, ' (best)')) : text);
    };
    return h('tr', {}, h('th', { scope: 'row', title: row.help }, row.label), columns.map(cell));
  });
  return h('div', { class: 'panel scroll', tabindex: 0, role: 'region', 'aria-label': caption },
    h('table', {},
      h('thead', {}, h('tr', {}, h('th', { scope: 'col' }, caption), columns.map((column) => h('th', { scope: 'col' }, column.title)))),
      h('tbody', {}, body)));
}
