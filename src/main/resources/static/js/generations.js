// The Generations view: a recorded group's past, and what changed each time.
import { call, groupPath, recordedGroups } from './api.js';
import { cards } from './cards.js';
import { remember } from './curl.js';
import { byId, fill, h, offer } from './dom.js';
import { figure } from './format.js';

const PAGE = 20;
const MOST_TRIGGERS = 4;

const WORDING = {
  'member-joined': 'joined',
  'member-left': 'left',
  'subscription-changed': 'changed its subscription',
  'topic-added': 'was added',
  'topic-removed': 'was removed',
  'partitions-changed': 'changed size',
  'strategy-changed': 'the strategy changed',
};

/** The page of the list, by the cursors that led to it, and the generation that is open. */
let cursors = [];
let opened;
let refresh;

function go(newCursors, generation) {
  cursors = newCursors;
  opened = generation;
  refresh();
}

export function startGenerations(refreshView) {
  refresh = refreshView;
  byId('generations-group').addEventListener('change', () => go([]));
}

export async function showGenerations() {
  const select = byId('generations-group');
  const ids = await recordedGroups('view');
  const groupId = [select.value, byId('history-group').value].find((id) => ids.includes(id)) ?? ids[0];
  offer(select, ids);
  if (groupId === undefined) {
    remember('groups');
    fill(byId('chain'), h('p', { class: 'panel muted' }, 'History is empty. Each request to /assignments that has a groupId adds a generation here.'));
    return;
  }
  select.value = groupId;
  const path = `${groupPath(groupId)}/generations`;
  const { items, next } = await call('view', `${path}?limit=${PAGE}&cursor=${cursors.at(-1) ?? ''}`);
  const number = (items.find(({ generation }) => generation === opened) ?? items[0]).generation;
  remember(`${path}/${number}`);
  fill(byId('chain'), h('div', { class: 'chain' },
    h('ol', {},
      cursors.length > 0 && h('li', {}, h('button', { 'data-key': 'newer', click: () => go(cursors.slice(0, -1)) }, 'Newer generations')),
      items.map((item) => entry(item, item.generation === number)),
      next && h('li', {}, h('button', { 'data-key': 'older', click: () => go([...cursors, next]) }, 'Older generations'))),
    h('div', {}, await detail(path, number))));
}

function entry({ generation, createdAt, strategy, metrics: { migration }, triggers }, isOpen) {
  const changes = triggers.slice(0, MOST_TRIGGERS).map(({ type, member, topic }) => `${member ?? topic ?? ''} ${WORDING[type] ?? type}`.trim());
  if (triggers.length > MOST_TRIGGERS) changes.push(`and ${figure(triggers.length - MOST_TRIGGERS)} more`);
  return h('li', {}, h('button', { 'aria-pressed': String(isOpen), 'data-key': `generation ${generation}`, click: () => go(cursors, generation) },
    h('span', {}, h('strong', {}, `Generation ${generation}`), ': ', changes.join(', ') || (generation === 1 ? 'first assignment' : 'same members and topics')),
    h('span', { class: 'muted' }, `${strategy} · ${figure(migration.moved)} moved · ${figure(migration.paused)} paused · ${new Date(createdAt).toLocaleString()}`)));
}

async function detail(path, number) {
  const { request, response } = await call('view', `${path}/${number}`);
  const before = response.baseline === 'history' ? await earlierAssignment(`${path}/${number - 1}`) : request.previous;
  return cards(request, [{ ...response, title: `Generation ${number}`, tag: response.strategy, before }]);
}

/** It may have been dropped to make room. */
async function earlierAssignment(path) {
  try {
    return (await call('view', path)).response.assignment;
  } catch (error) {
    if (error.status === 404) return undefined;
    throw error;
  }
}
