// The ways to get a group onto the page.
import { call, groupPath, recordedGroups, reporting } from './api.js';
import { byId, fill, h, offer } from './dom.js';
import { plural } from './format.js';
import { group, load, onChange } from './group.js';
import { tabs } from './tabs.js';

const attempt = (work) => reporting(byId('source-error'), work);
const ask = (path, body) => call('source', path, body);
const say = (...parts) => fill(byId('source-notes'), h('p', { class: 'muted' }, parts));

/** An empty choice is a select's prompt. */
const onChoice = (id, work) => byId(id).addEventListener('change', ({ target }) => target.value && attempt(() => work(target.value, target.selectedIndex)));

function onSubmit(id, work) {
  byId(id).addEventListener('submit', (event) => {
    event.preventDefault();
    attempt(work);
  });
}

function use({ request, warnings = [] }) {
  load(request);
  fill(byId('source-notes'), warnings.length > 0 && h('details', { class: 'notes' },
    h('summary', {}, `The import made ${plural(warnings.length, 'assumption')}`),
    h('ul', {}, warnings.map((warning) => h('li', {}, warning.message)))));
}

async function startExamples() {
  const examples = await call('examples', 'examples/compare.json');
  offer(byId('example'), examples.map((example) => example.summary));
  onChoice('example', (_, index) => use(examples[index]));
  use(examples[0]);
}

function startPaste() {
  let groups = [];
  onSubmit('from-paste', async () => {
    ({ groups } = await ask('imports', byId('pasted').value));
    offer(byId('pasted-group'), groups.length > 1 ? groups.map(({ groupId }) => groupId ?? '(unnamed)') : []);
    use(groups[0]);
  });
  byId('pasted').addEventListener('input', ({ inputType }) => inputType === 'insertFromPaste' && byId('from-paste').requestSubmit());
  onChoice('pasted-group', (_, index) => use(groups[index]));
}

const clusterPath = () => `clusters/${encodeURIComponent(byId('cluster').value)}/groups`;

async function listClusters() {
  const { items } = await ask('clusters');
  offer(byId('cluster'), items.map(({ name }) => name), 'Choose a cluster');
  offer(byId('cluster-group'), []);
  if (items.length === 0) say('No cluster is configured. The operator can add one under ', h('code', {}, 'allot.clusters'), '.');
}

async function listClusterGroups() {
  offer(byId('cluster-group'), []);
  const { items } = await ask(clusterPath());
  offer(byId('cluster-group'), items.map(({ groupId }) => groupId), 'Choose a group');
  if (items.length === 0) say('This cluster has no consumer groups.');
}

async function listHistory() {
  const ids = await recordedGroups('source');
  offer(byId('history-group'), ids, 'Choose a group');
  if (ids.length === 0) say('History is empty. Post to ', h('code', {}, '/assignments'), ' with a ', h('code', {}, 'groupId'), ' to record a group.');
}

async function useRecorded(groupId) {
  const { request, response } = await ask(groupPath(groupId));
  use({ request: { topics: request.topics, members: request.members, previous: response.assignment } });
}

/** The service checks the text first, so the page only ever holds a valid group. */
async function useJson() {
  const text = byId('json').value.trim();
  const { strategy, groupId, dryRun, expectedGeneration, strategies, ...request } = JSON.parse(text);
  await ask('comparisons', JSON.stringify({ ...request, options: undefined, strategies: ['range'] }));
  use({ request });
}

/** One topic, member or holder on a line. A large group is not shown: a text box would freeze on it. */
function showJson() {
  if (byId('from-json').hidden) return;
  const lines = (items) => `\n${items.map((item) => `  ${item}`).join(',\n')}\n`;
  const list = (items) => `[${lines(items.map((item) => JSON.stringify(item)))}]`;
  const map = (object) => `{${lines(Object.entries(object).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`))}}`;
  const fields = Object.entries(group).filter(([, value]) => value).map(([key, value]) => `"${key}": ${Array.isArray(value) ? list(value) : map(value)}`);
  const text = `{${fields.join(',\n')}}`;
  byId('json').value = text.length < 200_000 ? text : '';
  byId('json').placeholder = 'This group is too large to show. Paste another here.';
}

export function startSources() {
  startPaste();
  onChoice('cluster', listClusterGroups);
  onChoice('cluster-group', async (groupId) => use(await ask(`${clusterPath()}/${encodeURIComponent(groupId)}`)));
  onChoice('history-group', useRecorded);
  onSubmit('from-json', useJson);
  onChange(showJson);
  const onShow = { 'from-cluster': listClusters, 'from-history': listHistory, 'from-json': showJson };
  tabs(byId('sources'), (panel) => {
    fill(byId('source-notes'));
    attempt(onShow[panel] ?? (() => {}));
  });
  attempt(startExamples);
}
