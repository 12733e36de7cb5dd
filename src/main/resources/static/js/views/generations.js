// The open group's recorded past, and what changed each time.
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { figure, moment, words } from '../format.js';
import { openGroup } from '../group/group.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { isLive, watched } from '../group/watched.js';
import { html, nothing } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { facts, notes, shown } from '../parts/messages.js';
import { movePanel } from '../parts/partitions.js';
import { roster } from '../parts/roster.js';
import { adjust, navigate, state } from '../state.js';
import { groupBy } from '../util.js';

const PAGE = 20;

/** History drops old generations to make room, and may forget a whole group. */
const unlessDropped = (path, signal) =>
  get(path, signal).catch((error) => {
    if (error.status !== 404) throw error;
  });

/** By type, with departures first. */
const byType = (triggers) =>
  [...groupBy(triggers, ({ type }) => type)].sort(([a], [b]) => (b === 'member-left') - (a === 'member-left'));

function summary({ generation, triggers, metrics: { migration } }) {
  const isFirst = generation === 1 && migration.moved + migration.kept === 0;
  const counted = ([type, { length }]) =>
    ({ 'member-left': `${figure(length)} left`, 'member-joined': `${figure(length)} joined` })[type] ??
    words(type).toLowerCase();
  return (
    byType(triggers).map(counted).join(', ') || (isFirst ? 'first assignment' : 'same members and topics')
  );
}

async function readGeneration(groupId, number, signal) {
  const path = `${pathOf('groups', groupId, 'generations', number)}?explain=true`;
  const record = await unlessDropped(path, signal);
  const group = record && { ...record.request, topics: record.weightedTopics ?? record.request.topics };
  return { number, path, record, group };
}

function detail({ number, path, record, group }) {
  if (!record) return html`<p class="panel none">Generation ${number} has been dropped from history.</p>`;
  const { assignment, before, moves, strategy, triggers, warnings, metrics } = record.response;
  const { migration } = metrics;
  const names = namesOf(group, before);
  const subjects = (some) =>
    some
      .map(({ member, topic }) => (member ? names.short(member) : topic))
      .filter(Boolean)
      .join(', ') || 'yes';
  return html`<section class="panel">
      <header>
        <h2>Generation ${number}</h2>
        <span class="muted">${strategy} · ${moment(record.createdAt)}</span>
      </header>
      ${facts(
        [
          ['Partitions kept', migration.kept],
          ['Moved', migration.moved],
          ['Inherited', migration.inherited],
          ['New', migration.fresh],
          ['Paused', migration.paused],
        ].map(([label, count]) => [label, figure(count)]),
      )}
      ${facts(
        byType(triggers).map(([type, some]) => [
          words(type),
          html`<span tabindex=${some.length > 10 ? 0 : nothing}>${subjects(some)}</span>`,
        ]),
        'traits triggers',
      )}
      ${notes([...(moves ? [] : ['The generation before has been dropped, or tells too little, so the partitions that moved cannot be shown.']), ...warnings.map(({ message }) => message)])}
      ${roster('generation', holdings(group, assignment, before), names, { measured: false })}
    </section>
    ${moves ? movePanel('generation moves', moves, names) : nothing} ${curlButton(path)}`;
}

function chain(groupId, { items, next }) {
  const { cursors = [], number = items[0]?.generation } = state.generations;
  const turn = (text, to, off) => button(text, () => navigate({ generations: { cursors: to } }), { off });
  const show = (generation) => {
    navigate({ generations: { cursors, number: generation } });
    document.querySelector('.generation').scrollIntoView({ block: 'nearest' });
  };
  const entry = (item) =>
    html`<li>
      <button type="button" aria-pressed=${item.generation === number} @click=${() => show(item.generation)}>
        <span><b>Generation ${item.generation}</b>: ${summary(item)}</span>
        <small
          >${figure(item.metrics.migration.moved)} moved · ${figure(item.metrics.migration.inherited)} inherited ·
          ${moment(item.createdAt)}</small
        >
      </button>
    </li>`;
  return html`<div class="chain">
    <nav class="panel" aria-label="Generations">
      <ol>
        ${items.map(entry)}
      </ol>
      ${
        cursors.length > 0 || next
          ? html`<div class="pager">
              ${turn('Newer', cursors.slice(0, -1), cursors.length === 0)} ${turn('Older', [...cursors, next], !next)}
            </div>`
          : nothing
      }
    </nav>
    <div class="generation">
      ${
        number === undefined
          ? html`<p class="panel none">
              ${cursors.length > 0 ? 'These generations have been dropped from history.' : 'History has no generation of this group.'}
            </p>`
          : shown(
              answer('generation', [groupId, number], (signal) => readGeneration(groupId, number, signal)),
              detail,
            )
      }
    </div>
  </div>`;
}

export function generations() {
  const groupId = isLive() ? watched().reading.steering?.historyId : (state.base.historyId ?? openGroup().groupId);
  if (groupId === undefined) {
    const choose = () => {
      navigate({ opening: 'history' });
      focusSoon('h1');
    };
    return html`<div class="panel none">
      <p>
        Only a group in history has generations. Each request to <code>/assignments</code> with a
        <code>groupId</code> adds one.
      </p>
      ${button('Open a group from history', choose)}
    </div>`;
  }
  return generationsOf(groupId, { live: isLive() });
}

/** A `live` list shows the newest generation, until the user picks one. */
export function generationsOf(groupId, { live = false } = {}) {
  const path = `${pathOf('groups', groupId, 'generations')}?limit=${PAGE}&cursor=${encodeURIComponent(state.generations.cursors?.at(-1) ?? '')}`;
  const list = async (signal) => {
    const page = (await unlessDropped(path, signal)) ?? { items: [] };
    // A link then leads to the generation that was on screen, whatever is recorded later.
    if (!live && !signal.aborted) adjust('generations', { number: state.generations.number ?? page.items[0]?.generation });
    return page;
  };
  return shown(answer('generations', [path], list, { live }), (page) => chain(groupId, page));
}
