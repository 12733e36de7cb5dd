// Assignments side by side: chips for a small group, and a summary for a large one.
import { h, name, svg } from './dom.js';
import { figure, hue, letters, plural } from './format.js';
import { holderIn, loads } from './holdings.js';

const MOST_MEMBERS = 30;
const MOST_CHIPS = 400;
const MOST_TOPICS = 12;
const PROFILE_BARS = 100;

const isLarge = ({ balance }) => balance.members > MOST_MEMBERS || balance.partitions > MOST_CHIPS;

/** Each view has a title, an assignment, metrics and the state before it, and may have tags and an action. */
export function cards(group, views) {
  const peak = Math.max(Number.MIN_VALUE, ...views.map(({ metrics }) => metrics.load?.max ?? metrics.balance.max));
  const large = views.some((view) => isLarge(view.metrics));
  return [
    !large && legend(group.topics),
    h('div', { class: 'cards' }, views.map((view) => {
      const members = loads(group, view.assignment);
      return h('article', { class: view.chosen ? 'panel card chosen' : 'panel card', 'aria-label': view.title },
        header(view),
        large ? summary(members, peak) : chipRows(group, view, members, peak),
        view.action);
    })),
  ];
}

function legend(topics) {
  return h('div', { class: 'legend' },
    topics.slice(0, MOST_TOPICS).map((topic, index) => h('span', {}, h('span', { class: 'chip', '--hue': hue(index) }, letters(index)), name(topic.name))),
    topics.length > MOST_TOPICS && h('span', {}, `and ${topics.length - MOST_TOPICS} more`),
    h('span', {}, h('span', { class: 'chip plain moved' }), 'moved from another member'),
    h('span', {}, h('span', { class: 'chip plain taken' }), 'new, or its owner left'));
}

function header({ title, tag, chosen, metrics: { migration }, note }) {
  return h('header', {},
    h('h3', {}, title),
    tag && h('span', { class: 'tag' }, tag),
    chosen && h('span', { class: 'tag ribbon' }, 'recommended'),
    h('p', { class: 'muted' }, note ?? `${figure(migration.moved)} moved · ${figure(migration.paused)} paused`));
}

const memberRow = ({ id, load }, peak, chips) => h('div', { class: 'member' },
  name(id),
  h('div', { class: 'bar', '--share': `${(100 * load) / peak}%` }),
  h('span', { class: 'figure', title: 'Load' }, figure(load)),
  chips && h('div', { class: 'chips' }, chips.length ? chips : h('span', { class: 'muted' }, 'idle')));

function chipRows(group, { assignment, before, metrics }, members, peak) {
  const indexOfTopic = new Map(group.topics.map((topic, index) => [topic.name, index]));
  const holderOf = holderIn(before);
  const chip = (id, topic, number) => {
    const holder = holderOf(topic, number);
    const stayed = !before || holder === id || metrics.migration.kept === metrics.balance.partitions;
    const change = stayed ? '' : holder !== undefined && Object.hasOwn(assignment, holder) ? 'moved' : 'taken';
    const story = stayed ? '' : holder === undefined ? ', new' : `, from ${holder}`;
    const index = indexOfTopic.get(topic);
    const label = `${topic}-${number}${story}`;
    return h('span', { class: `chip ${change}`, '--hue': hue(index), title: label, role: 'img', 'aria-label': label }, letters(index) + number);
  };
  const inTopicOrder = (held) => Object.keys(held).sort((a, b) => indexOfTopic.get(a) - indexOfTopic.get(b));
  return members.map((member) => memberRow(member, peak, inTopicOrder(member.held).flatMap((topic) => member.held[topic].map((number) => chip(member.id, topic, number)))));
}

/** Every member's load as a falling profile, and the two at each end by name. */
function summary(members, peak) {
  const sorted = members.toSorted((a, b) => b.load - a.load);
  const count = Math.min(PROFILE_BARS, sorted.length);
  const bars = Array.from({ length: count }, (_, bar) => sorted[Math.round((bar * (sorted.length - 1)) / Math.max(1, count - 1))].load / peak);
  const caption = `Loads of ${plural(sorted.length, 'member')}, highest first`;
  return [
    svg('svg', { class: 'profile', viewBox: `0 0 ${count} 1`, preserveAspectRatio: 'none', role: 'img', 'aria-label': caption },
      bars.map((height, bar) => svg('rect', { x: bar, y: 1 - height, width: 0.85, height }))),
    h('p', { class: 'muted' }, caption),
    (sorted.length > 4 ? [...sorted.slice(0, 2), ...sorted.slice(-2)] : sorted).map((member) => memberRow(member, peak)),
  ];
}
