import { answer } from '../answers.js';
import { post } from '../api.js';
import { plural } from '../format.js';
import { edit } from '../group/group.js';
import { namesOf } from '../group/names.js';
import { html, nothing } from '../lit.js';
import { checkbox, numberField, textField } from '../parts/controls.js';
import { contains, listState, opener, paged, searchAbove, searched } from '../parts/list.js';
import { faultsAt, removeButton, rows } from './rows.js';

const LIST = 'edited members';
const TOPICS = 'subscription';
const TOPICS_A_PAGE = 12;

/** The topics that it reads apart from its pattern. */
function named(member, group) {
  if (member.unsubscribed || (member.pattern && !member.topics)) return [];
  const all = group.topics.map(({ name }) => name);
  return member.topics ? all.filter((name) => member.topics.includes(name)) : all;
}

/** Only the service knows RE2, so it is asked what a lone member with this pattern would get. */
function matched({ pattern }, { topics }) {
  if (!pattern) return [];
  const body = {
    topics: topics.map(({ name }) => ({ name, partitions: 1 })),
    members: [{ id: 'probe', pattern }],
    strategies: ['range'],
  };
  const { value, pending } = answer('pattern', [pattern, JSON.stringify(body.topics)], (signal) =>
    post('comparisons', body, signal),
  );
  return value && !pending ? Object.keys(value.results[0].assignment.probe) : [];
}

function reads(member, group) {
  const { length } = named(member, group);
  if (member.pattern) return `reads ${member.pattern}${length > 0 ? ` and ${plural(length, 'topic')}` : ''}`;
  return length === 0 ? 'reads nothing' : `reads ${plural(length, 'topic')}`;
}

function subscription(member, group) {
  const [byName, byPattern] = [named(member, group), matched(member, group)];
  const tick = (name, on) =>
    edit('setMember', member.id, { topics: on ? [...byName, name] : byName.filter((other) => other !== name) });
  const box = ({ name }) =>
    byPattern.includes(name)
      ? checkbox(`${name} (by pattern)`, true, undefined, { disabled: true })
      : checkbox(name, byName.includes(name), (on) => tick(name, on));
  return html`<fieldset>
    <legend>Topics</legend>
    ${searchAbove(TOPICS, 'Find a topic', group.topics.length > TOPICS_A_PAGE)}
    ${paged(
      TOPICS,
      searched(TOPICS, group.topics, ({ name }, query) => contains(query, name)),
      TOPICS_A_PAGE,
      (some) => html`<div class="checks">${some.map(box)}</div>`,
    )}
  </fieldset>`;
}

function form(member, group) {
  const set = (field) => (value) => edit('setMember', member.id, { [field]: value });
  return html`<div class="fields">
      ${textField('Host', member.host, set('host'))}${textField('Rack', member.rack, set('rack'))}
      ${numberField('Capacity', member.capacity, set('capacity'), { min: 0.001, whole: false, empty: '1' })}
      ${numberField('Most partitions', member.maxPartitions, set('maxPartitions'), { empty: 'no cap' })}
      ${textField('Instance id', member.instanceId, set('instanceId'), { empty: 'not static' })}
      ${textField('Topic pattern', member.pattern, set('pattern'))}
    </div>
    ${checkbox('Draining', member.draining, (on) => set('draining')(on || null))}${subscription(member, group)}`;
}

export function members(group, faults) {
  const names = namesOf(group, group.previous);
  const draw = (member) =>
    html`<div class="row">
        <div>
          ${opener(LIST, member.id, names.name(member.id))}
          <small class="under"
            >${[reads(member, group), member.host, member.rack && `rack ${member.rack}`, member.draining && 'draining'].filter(Boolean).join(' · ')}</small
          >
        </div>
        ${removeButton(names.short(member.id), () => edit('removeMember', member.id))}
      </div>
      ${listState(LIST).open === member.id ? form(member, group) : nothing}
      ${faultsAt(faults, `/members/${group.members.indexOf(member)}`)}`;
  return html`<div class="fields">
      ${numberField('Number of members', group.members.length, (count) => edit('scale', count), { max: 20_000 })}
    </div>
    ${rows(LIST, 'member', group.members, { nameOf: ({ id }) => id, matches: (member, query) => contains(query, member.id, member.host, member.rack), draw, add: (id) => edit('addMember', id) })}`;
}
