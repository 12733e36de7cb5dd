import { joinedWith } from '../group/edits.js';
import { edit, weightUnit } from '../group/group.js';
import { namesOf } from '../group/names.js';
import { html, nothing, repeat } from '../lit.js';
import { numberField, select, textField } from '../parts/controls.js';
import { contains, listState, opener, paged } from '../parts/list.js';
import { own, times } from '../util.js';
import { faultsAt, removeButton, rows } from './rows.js';

const LIST = 'edited topics';
const NEW_PARTITIONS = 6;

const racksIn = (text) =>
  (text ?? '')
    .split(',')
    .map((rack) => rack.trim())
    .filter(Boolean);

/** Where history says who holds what, one owner cannot be changed alone. */
/** The racks that, dealt in turn, give the topic's own. Nothing if no few do. */
function dealt({ replicaRacks: racks }) {
  if (!racks?.every((own) => own.length === 1)) return null;
  const turn = times(12, (index) => index + 1).find((count) => racks.every(([rack], at) => rack === racks[at % count][0]));
  return turn && racks.slice(0, turn).join(', ');
}

function ownerField(group, name, partition) {
  if (group.groupId && !group.previous) return nothing;
  const { short } = namesOf(group, group.previous);
  const owner = group.members.find(({ id }) => own(own(group.previous, id), name)?.includes(partition))?.id ?? null;
  return select(
    'Owner',
    [[null, 'nobody'], ...group.members.map(({ id }) => [id, short(id)])],
    owner,
    (to) => edit('setOwner', name, partition, to),
    { name: `Owner of ${name} ${partition}` },
  );
}

function partitionForm(group, topic, partition) {
  const set = (field) => (value) => edit('setPartition', topic.name, partition, field, value);
  const amount = (label, field, blank) =>
    numberField(label, topic[field]?.[partition], (value) => set(field)(value ?? blank), {
      whole: field === 'lag',
      unit: field === 'lag' ? 'records' : weightUnit(group),
      empty: '',
      name: `${label} of ${topic.name} ${partition}`,
    });
  return html`<fieldset>
    <legend>Partition ${partition}</legend>
    <div class="fields">
      ${amount('Load', 'weights', 1)}${topic.consumed ? amount('Read', 'consumed', 0) : nothing}${amount('Lag', 'lag', 0)}
      ${textField('Racks', topic.replicaRacks?.[partition].filter(Boolean).join(', '), (text) => set('replicaRacks')(racksIn(text)), { name: `Racks of ${topic.name} ${partition}` })}
      ${ownerField(group, topic.name, partition)}
    </div>
  </fieldset>`;
}

function form(group, topic) {
  const { name } = topic;
  const partner = joinedWith(group, name).find((other) => other !== name) ?? null;
  const others = group.topics.filter((other) => other !== topic).map((other) => [other.name]);
  const dealRacks = (text) =>
    edit('deal', name, 'replicaRacks', racksIn(text).length > 0 ? racksIn(text).map((rack) => [rack]) : [[]]);
  return html`<div class="fields">
      ${select('Joined with', [[null, 'no topic'], ...others], partner, (other) => edit('join', name, other))}
      ${numberField('Load of every partition', topic.weights?.every((weight) => weight === topic.weights[0]) ? topic.weights[0] : null, (load) => edit('deal', name, 'weights', [load ?? 1]), { whole: false, empty: '' })}
      ${textField('Racks, dealt in turn', dealt(topic), dealRacks, { empty: 'a, b, c' })}
    </div>
    ${paged(
      'edited partitions',
      times(topic.partitions, (index) => index),
      4,
      (some) =>
        repeat(
          some,
          (partition) => partition,
          (partition) => partitionForm(group, topic, partition),
        ),
    )}`;
}

export function topics(group, faults) {
  const draw = (topic) => {
    const partners = joinedWith(group, topic.name).filter((other) => other !== topic.name);
    const joins =
      partners.length > 0
        ? faultsAt(faults, `/coPartitioned/${group.coPartitioned.indexOf(joinedWith(group, topic.name))}`)
        : nothing;
    return html`<div class="row">
        <div>
          ${opener(LIST, topic.name, topic.name)}
          ${partners.length > 0 ? html`<small class="under">joined with ${partners.join(', ')}</small>` : nothing}
        </div>
        ${numberField('Partitions', topic.partitions, (count) => edit('resize', topic.name, count), { min: 1, max: 2_000_000, name: `Partitions of ${topic.name}` })}
        ${removeButton(topic.name, () => edit('removeTopic', topic.name))}
      </div>
      ${listState(LIST).open === topic.name ? form(group, topic) : nothing}
      ${faultsAt(faults, `/topics/${group.topics.indexOf(topic)}`)} ${joins}`;
  };
  return rows(LIST, 'topic', group.topics, {
    nameOf: ({ name }) => name,
    matches: ({ name }, query) => contains(query, name),
    draw,
    add: (name) => edit('addTopic', name, NEW_PARTITIONS),
  });
}
