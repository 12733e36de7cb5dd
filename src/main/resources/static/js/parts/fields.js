// The service's sentences name fields of the API. Here they get the labels that they have on screen, and lead to them.
import { html } from '../lit.js';
import { navigate, state, update } from '../state.js';
import { own } from '../util.js';

/** By the API's name: the label, and the editor's section unless the field is in the view itself. */
const FIELDS = {
  protocol: ['Protocol', 'settings'],
  client: ['Client', 'settings'],
  assignor: ['Assignor', 'settings'],
  brokerPlugins: ['The brokers take no plug-in', 'settings'],
  sampleSeconds: ['Seconds between the readings', 'settings'],
  maxMoves: ['Most moves', 'settings'],
  tolerance: ['Tolerance of weighted', 'settings'],
  allowUnassigned: ['Leave out what does not fit', 'settings'],
  options: ['Options', 'settings'],
  running: ['What the group runs', 'settings'],
  members: ['Members', 'members'],
  host: ['Host', 'members'],
  rack: ['Rack', 'members'],
  capacity: ['Capacity', 'members'],
  maxPartitions: ['Most partitions', 'members'],
  instanceId: ['Instance id', 'members'],
  pattern: ['Topic pattern', 'members'],
  draining: ['Draining', 'members'],
  topics: ['Topics', 'topics'],
  partitions: ['Partitions', 'topics'],
  coPartitioned: ['Joined with', 'topics'],
  weights: ['Load', 'topics'],
  replicaRacks: ['Racks', 'topics'],
  targetLoad: ['One member can carry'],
  membersPerHost: ['Members a host'],
  maxMembers: ['Most members to try'],
  maxSurge: ['Surge, pods'],
  maxUnavailable: ['Unavailable, pods'],
  sessionTimeoutMs: ['Session timeout'],
  heartbeatIntervalMs: ['Heartbeat'],
};

/** In a sentence, only names that cannot be ordinary words count. */
const CAMEL_CASE = Object.keys(FIELDS).filter((name) => /[A-Z]/.test(name));
const MENTION = new RegExp(
  `(set running\\.brokerPlugins to false|set options\\.allowUnassigned|'running'|members\\[]\\.topics|(?:running|options)\\.[a-z]\\w+|'?\\b(?:${CAMEL_CASE.join('|')})\\b'?|[Ii]mport the group|/assignments|docs/[\\w-]+\\.md)`,
);

const link = (text, act, shown = text) =>
  html`<button type="button" class="link" aria-label=${text} @click=${act}>${shown}</button>`;

/** `row` is the name of the member or topic that has the field. */
function fieldLink(name, row) {
  const [label, section] = FIELDS[name];
  const lead = () => {
    const list = row === undefined ? {} : { [`edited ${section}`]: { query: row, open: row } };
    if (section) update({ editor: section, lists: { ...state.lists, ...list } });
    queueMicrotask(() => {
      const labels = [...document.querySelectorAll(section ? '.editor label' : 'main label')];
      const field = labels.find((it) => it.querySelector('span').textContent.startsWith(label))?.control;
      (field ?? document.querySelector('.editor :is(.opener, select)'))?.focus();
    });
  };
  const text = row === undefined ? label : `${label} of ${row}`;
  return link(text, lead, `“${text}”`);
}

function mention(text) {
  if (text.startsWith('/')) return html`<a href="swagger-ui.html#/Assignments/assign">${text}</a>`;
  if (text.startsWith('docs/')) return html`<a href=${text}>the manual</a>`;
  if (text.endsWith('the group')) return link(text, () => navigate({ opening: 'first' }));
  if (text.startsWith('members[')) return fieldLink('members');
  const name = text.match(/\w+/g).findLast((word) => own(FIELDS, word));
  if (!name) return text;
  return text.startsWith('set ') ? html`tick ${fieldLink(name)}` : fieldLink(name);
}

export const inPageWords = (sentence) =>
  sentence.split(MENTION).map((part, index) => (index % 2 ? mention(part) : part));

/** The field at a JSON pointer into a group, if it has one on screen. */
export function fieldAt(pointer, group) {
  const steps = pointer.split('/');
  const name = steps.findLast((step) => own(FIELDS, step));
  const row = name !== steps[1] && FIELDS[name]?.[1] === steps[1] ? group?.[steps[1]][steps[2]] : undefined;
  return name && fieldLink(name, row?.id ?? row?.name);
}
