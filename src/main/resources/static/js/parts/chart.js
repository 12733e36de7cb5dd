// Charts are plain elements, so their labels keep their size on any screen. A table beside each has its figures.
import { figure, timeOfDay } from '../format.js';
import { html, nothing, svg } from '../lit.js';
import { groupBy, most, sum, times } from '../util.js';

const MOST_COLUMNS = 160;
const THINNEST = 0.03;

const percent = (value, top) => `${top > 0 ? (100 * value) / top : 0}%`;

/** Where there are too many, a column stands for several: the marked one, or else the highest. */
function thinned(items) {
  const step = Math.ceil(items.length / MOST_COLUMNS);
  return times(Math.ceil(items.length / (step || 1)), (index) => {
    const some = items.slice(index * step, (index + 1) * step);
    return some.find((item) => item.kind) ?? some.reduce((best, item) => (item.value > best.value ? item : best));
  });
}

/**
 * An item is `{value, title, kind, behind, pick}`; `behind` is a second value, drawn pale. `line` is `{value, label}`,
 * and `ends` label the two ends of the axis, unless each item has its `tick`.
 */
export function columns(caption, items, { line, ends = [], legend = [] } = {}) {
  const top = Math.max(
    most(items, (item) => Math.max(item.value, item.behind ?? 0)),
    line?.value ?? 0,
  );
  const column = ({ value, behind, title, kind = '', pick }) =>
    html`<div class="column ${kind} ${pick ? 'pickable' : ''}" title=${title} @click=${pick}>
      ${behind === undefined ? nothing : html`<i class="behind" .style=${`height:${percent(behind, top)}`}></i>`}<i
        .style=${`height:${percent(value, top)}`}
      ></i>
    </div>`;
  const keys = [...legend, line && ['line', `${line.label} ${figure(line.value)}`]].filter(Boolean);
  return html`<figure class="chart">
    <figcaption>
      <span>${caption}</span>${keys.map(([kind, text]) => html`<span class="key"><i class=${kind}></i>${text}</span>`)}
    </figcaption>
    <div class="scale" aria-hidden="true"><span>${figure(top)}</span><span>0</span></div>
    <div class="plot ${items.length > 48 ? 'dense' : ''}" role="img" aria-label=${caption}>
      ${thinned(items).map(column)} ${line ? html`<b .style=${`bottom:${percent(line.value, top)}`}></b>` : nothing}
    </div>
    <div class="axis ${items[0]?.tick === undefined ? '' : 'ticks'}" aria-hidden="true">
      ${(items[0]?.tick === undefined ? ends : items.map((item) => item.tick)).map((text) => html`<span>${text}</span>`)}
    </div>
  </figure>`;
}

/**
 * Figures over time. A moment is `{at, afterGap}`, and no line leads to one that follows a gap. A curve is
 * `{values, label, kind}`, with one value for each moment.
 */
export function lines(caption, moments, curves, format = figure) {
  const top = most(curves, ({ values }) => most(values));
  const [first, last] = [moments[0].at, moments.at(-1).at];
  const points = (values) =>
    values.map((value, at) => `${(100 * (moments[at].at - first)) / (last - first)},${top > 0 ? 100 - (100 * value) / top : 100}`);
  const starts = moments.flatMap(({ afterGap }, at) => (at === 0 || afterGap ? [at] : []));
  const pieces = (values) => starts.map((start, at) => points(values).slice(start, starts[at + 1]).join(' '));
  return html`<figure class="chart">
    <figcaption>
      <span>${caption}</span
      >${curves.map(({ label, kind = 'picked' }) => (label ? html`<span class="key"><i class=${kind}></i>${label}</span>` : nothing))}
    </figcaption>
    <div class="scale" aria-hidden="true"><span>${format(top)}</span><span>0</span></div>
    <div class="plot" role="img" aria-label=${caption}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        ${curves.map(({ values, kind = 'picked' }) => pieces(values).map((piece) => svg`<polyline class=${kind} points=${piece} />`))}
      </svg>
    </div>
    <div class="axis" aria-hidden="true"><span>${timeOfDay(first)}</span><span>${timeOfDay(last)}</span></div>
  </figure>`;
}

/** A bar out of `top`. Of its pieces, `{value, kind, title}`, those that are too thin to see are drawn as one of each kind. */
export function bar(value, top, pieces = [{ value }]) {
  const total = sum(pieces, (piece) => piece.value) || 1;
  const isThin = (piece) => pieces.length > 1 && (piece.value / total) * value < top * THINNEST;
  const merged = [...groupBy(pieces.filter(isThin), (piece) => piece.kind)].map(([kind, some]) => ({
    kind: `${kind ?? ''} many`,
    value: sum(some, (piece) => piece.value),
  }));
  const drawn = [...pieces.filter((piece) => !isThin(piece)), ...merged].filter((piece) => piece.value > 0);
  return html`<span class="bar" aria-hidden="true"
    ><span .style=${`width:${percent(value, top)}`}>
      ${drawn.map((piece) => html`<i class=${piece.kind ?? ''} title=${piece.title ?? nothing} .style=${`width:${percent(piece.value, total)}`}></i>`)}</span
    ></span
  >`;
}
