// The Compare view.
import { call } from './api.js';
import { cards } from './cards.js';
import { remember } from './curl.js';
import { byId, fill, h } from './dom.js';
import { figure } from './format.js';
import { group, holdAs } from './group.js';
import { figureTable } from './table.js';

const ROWS = [
  {
    label: 'Partitions per member',
    value: ({ balance }) => balance.stdDev,
    text: ({ balance: { min, max } }) => (min === max ? figure(max) : `${figure(min)}–${figure(max)}`),
  },
  { label: 'Peak load', help: 'The highest weight ÷ capacity', value: ({ load }) => load?.max },
  { label: 'Moved', help: 'Partitions taken from a member that is still in the group', value: ({ migration }) => migration?.moved },
  { label: 'Paused', help: 'Partitions whose reader must stop', value: ({ migration }) => migration?.paused },
  { label: 'Topic skew', help: "The widest gap between two subscribers' counts in one topic", value: ({ balance }) => balance.topicSkew },
  { label: 'Cross-rack', help: "Partitions with no replica in their member's rack", value: ({ locality }) => locality?.crossRack },
  { label: 'Idle members', value: ({ balance }) => balance.idleMembers },
];

export async function showComparison() {
  const body = JSON.stringify(group);
  remember('comparisons', body);
  const { current, results, skipped = [], recommendation } = await call('view', 'comparisons', body);
  const isChosen = (result) => result.strategy === recommendation.strategy;
  const ordered = results.toSorted((a, b) => isChosen(b) - isChosen(a));
  // The table already shows what a strategy ignores.
  const warnings = ordered[0].warnings.filter(({ code }) => code !== 'ignored-input').map(({ message }) => message);
  const notes = [...warnings, ...skipped.map(({ reason }) => reason)];

  fill(byId('compare'),
    advice(recommendation),
    notes.length > 0 && h('div', { class: 'notes' }, h('ul', {}, notes.map((note) => h('li', {}, note)))),
    figureTable('Metric', [
      ...(current ? [{ title: 'now', data: { ...current.metrics, migration: undefined }, reference: true }] : []),
      ...ordered.map((result) => ({ title: result.strategy, data: result.metrics })),
    ], ROWS),
    cards(group, ordered.map((result) => ({
      ...result,
      title: result.strategy,
      tag: result.protocol,
      chosen: isChosen(result),
      before: group.previous,
      action: h('button', { class: 'quiet', 'data-key': result.strategy, click: () => holdAs(result.assignment) }, 'Use as the current state'),
    }))));
}

const advice = ({ strategy, reasons, kafkaConfig }) => h('div', { class: 'panel advice' },
  h('h2', {}, 'Use ', h('strong', {}, strategy)),
  h('ul', {}, reasons.map((reason) => h('li', {}, reason))),
  kafkaConfig && h('code', {}, kafkaConfig));
