// A group that the service has recorded.
import { answer } from '../answers.js';
import { get, pathOf } from '../api.js';
import { figure, moment } from '../format.js';
import { applyEdits } from '../group/edits.js';
import { described } from '../group/group.js';
import { hasLostReadings, hasTraffic } from '../group/readings.js';
import { html, nothing } from '../lit.js';
import { button } from '../parts/controls.js';
import { contains, listState, paged, searchBox, searched, setList, table } from '../parts/list.js';
import { shown } from '../parts/messages.js';
import { load, open, progress } from './load.js';

const AT_A_TIME = 10_000;

async function recordedGroups(wanted, signal) {
  const items = [];
  let next = '';
  while (next !== undefined && items.length < wanted) {
    const page = await get(`groups?limit=1000&cursor=${next}`, signal);
    items.push(...page.items);
    next = page.next;
  }
  return { items, hasMore: next !== undefined };
}

const openRecorded = (groupId) =>
  load(
    `Opening ${groupId}.`,
    (signal) => get(pathOf('groups', groupId), signal),
    ({ generation, request, response, weightedTopics: topics = request.topics }) => {
      const group = applyEdits({ ...described(request), groupId, topics }, [['adopt', response.assignment]]);
      const [lostReadings, hadTraffic] = [hasLostReadings(group), hasTraffic(request)];
      open({ name: groupId, source: `History, generation ${generation}`, request: group, lostReadings, hadTraffic });
    },
  );

export function history() {
  const { wanted = AT_A_TIME } = listState('history');
  return shown(
    answer('history', [wanted], (signal) => recordedGroups(wanted, signal)),
    ({ items, hasMore }) => {
      if (items.length === 0)
        return html`<p class="none">
          History is empty. Post to <code>/assignments</code> with a <code>groupId</code> to record a group.
        </p>`;
      return html`<div class="tools">
          ${searchBox('history', 'Find a group')}
          ${hasMore ? button(`Look beyond the first ${figure(items.length)}`, () => setList('history', { wanted: items.length + AT_A_TIME })) : nothing}
        </div>
        ${paged(
          'history',
          searched('history', items, (item, query) => contains(query, item.groupId)),
          10,
          (rows) =>
            table(
              'Groups',
              [
                {
                  label: 'Group',
                  cell: ({ groupId }) => button(groupId, () => openRecorded(groupId), { kind: 'link' }),
                },
                { label: 'Strategy', kind: 'text', cell: (item) => item.strategy },
                { label: 'Members', cell: (item) => figure(item.members) },
                { label: 'Generation', cell: (item) => figure(item.generation) },
                { label: 'Recorded', cell: (item) => moment(item.createdAt) },
              ],
              rows,
            ),
        )}
        ${progress()}`;
    },
  );
}
