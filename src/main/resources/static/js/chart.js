// Running totals as lines, one for each strategy. Dashes tell them apart as well as colours.
import { h, svg } from './dom.js';
import { figure, hue } from './format.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 180, 48, 10, 12, 22];
const DASHES = ['none', '7 4', '2 4', '10 4 2 4', '4 4', '14 6'];

const stroke = (index) => ({ class: 'series', '--hue': hue(index), 'stroke-dasharray': DASHES[index % DASHES.length] });

export const chartLegend = (names) => h('div', { class: 'legend' }, names.map((name, index) =>
  h('span', {}, svg('svg', { viewBox: '0 0 30 8', 'aria-hidden': 'true' }, svg('path', { ...stroke(index), d: 'M0 4h30' })), name)));

/** A round and even number, so that the middle line is whole too. */
function roundedUp(value) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value / 2)));
  return 2 * unit * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => 2 * unit * step >= value);
}

/** Each series is a list of totals, one for each step. Returns the figure, and a way to mark a step in it. */
export function chart(title, series) {
  const steps = series[0].length - 1;
  const top = roundedUp(Math.max(2, ...series.map((totals) => totals.at(-1))));
  const x = (step) => LEFT + ((WIDTH - LEFT - RIGHT) * step) / Math.max(1, steps);
  const y = (value) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * value) / top;
  const cursor = svg('path', { class: 'cursor' });
  const element = h('figure', { class: 'panel' },
    h('figcaption', {}, title),
    svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': `${title}. The table has the totals.` },
      [0, top / 2, top].map((value) => [
        svg('path', { class: 'grid', d: `M${LEFT} ${y(value)}H${WIDTH - RIGHT}` }),
        svg('text', { x: LEFT - 6, y: y(value) + 4, 'text-anchor': 'end' }, figure(value)),
      ]),
      svg('text', { x: LEFT, y: HEIGHT - 4 }, 'start'),
      svg('text', { x: WIDTH - RIGHT, y: HEIGHT - 4, 'text-anchor': 'end' }, `step ${steps}`),
      cursor,
      series.map((totals, index) => svg('polyline', {
        ...stroke(index),
        // Strategies often tie, so each line is nudged off the others.
        transform: `translate(0 ${1.3 * (index - (series.length - 1) / 2)})`,
        points: totals.map((value, step) => `${x(step)},${y(value)}`).join(' '),
      }))));
  return { element, mark: (step) => cursor.setAttribute('d', `M${x(step)} ${TOP}V${HEIGHT - BOTTOM}`) };
}
