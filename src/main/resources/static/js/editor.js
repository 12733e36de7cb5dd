// The lists of topics and members, where the group is edited.
import { byId, fill, h, name } from './dom.js';
import { figure, hue, letters, plural } from './format.js';
import * as model from './group.js';

const MOST_ROWS = 12;
const MOST_CHOICES = 200;
const { group } = model;

/** The members whose subscription is unfolded, by id. */
const unfolded = new Set();

export function startEditor() {
  for (const [kind, add] of [['topic', model.addTopic], ['member', model.addMember]]) {
    byId(`${kind}-filter`).addEventListener('input', render);
    byId(`add-${kind}`).addEventListener('submit', (event) => {
      event.preventDefault();
      add(new FormData(event.target).get('name').trim());
      event.target.reset();
    });
  }
  model.onChange(render);
}

/** Puts each fault that points at a visible row beside that row. */
export function showFaults(faults) {
  for (const box of document.querySelectorAll('.rows .error')) {
    fill(box, faults.filter((fault) => `${fault.pointer}/`.startsWith(box.dataset.pointer)).map((fault) => h('p', {}, fault.detail)));
  }
}

function render() {
  renderList('topic', group.topics, (topic) => topic.name, topicRow);
  renderList('member', group.members, (member) => member.id, memberRow);
}

function renderList(kind, items, nameOf, row) {
  const filter = byId(`${kind}-filter`);
  filter.hidden = items.length <= MOST_ROWS;
  const wanted = filter.hidden ? '' : filter.value.toLowerCase();
  const matches = [...items.keys()].filter((index) => nameOf(items[index]).toLowerCase().includes(wanted));
  // The last rows stay in view, so that what was just added shows.
  const shown = matches.length > MOST_ROWS ? [...matches.slice(0, MOST_ROWS - 3), undefined, ...matches.slice(-3)] : matches;
  byId(`${kind}-count`).textContent = figure(items.length);
  fill(byId(`${kind}s`), shown.map((index) => (index === undefined
    ? h('li', { class: 'muted' }, `… ${figure(matches.length - MOST_ROWS)} more …`)
    : h('li', {}, row(items[index], index), h('div', { class: 'error', 'data-pointer': `/${kind}s/${index}/` })))));
}

const removeButton = (kind, label, index, remove) =>
  h('button', { class: 'quiet', 'aria-label': `Remove ${label}`, title: 'Remove', 'data-key': `${kind} ${index}`, click: () => remove(index) }, '✕');

function topicRow(topic, index) {
  const change = ({ target }) => target.reportValidity() && model.resize(index, target.valueAsNumber);
  return h('div', { class: 'row' },
    h('span', { class: 'chip', '--hue': hue(index) }, letters(index)),
    name(topic.name),
    h('input', { type: 'number', min: 1, max: 2_000_000, required: true, value: topic.partitions, 'aria-label': `Partitions of ${topic.name}`, 'data-key': `size ${index}`, change }),
    removeButton('topic', topic.name, index, model.removeTopic));
}

function memberRow(member, index) {
  const tags = [member.instanceId && 'static', member.rack, member.capacity && `× ${member.capacity}`].filter(Boolean);
  const choices = h('div', { class: 'choices' }, unfolded.has(member.id) && topicChoices(member, index));
  const toggle = ({ target }) => {
    unfolded[target.open ? 'add' : 'delete'](member.id);
    if (target.open && !choices.hasChildNodes()) fill(choices, topicChoices(member, index));
  };
  return [
    h('div', { class: 'row' }, name(member.id), tags.map((tag) => h('span', { class: 'tag' }, tag)), removeButton('member', member.id, index, model.removeMember)),
    h('details', { open: unfolded.has(member.id), toggle }, h('summary', {}, describeSubscription(member)), choices),
  ];
}

function describeSubscription(member) {
  if (model.readsAll(member)) return 'reads all topics';
  const parts = [member.topics?.length && plural(member.topics.length, 'topic'), member.pattern && `what matches ${member.pattern}`];
  return `reads ${parts.filter(Boolean).join(' and ') || 'nothing'}`;
}

function topicChoices(member, index) {
  const boxes = group.topics.slice(0, MOST_CHOICES).map((topic) => h('label', { class: 'check' },
    h('input', {
      type: 'checkbox',
      checked: model.readsAll(member) || Boolean(member.topics?.includes(topic.name)),
      'data-key': `reads ${index} ${topic.name}`,
      change: ({ target }) => model.setReads(index, topic.name, target.checked),
    }),
    name(topic.name)));
  return [boxes, group.topics.length > MOST_CHOICES && h('p', { class: 'muted' }, 'Edit the rest under JSON.')];
}
