// Who holds what, at any size: an overview of all members, a search, and each member's partitions.
import { figure, inOrder, plural, runs, words } from '../format.js';
import { isPartition } from '../group/holdings.js';
import { html, nothing } from '../lit.js';
import { state, update } from '../state.js';
import { groupBy, memo, most, sum } from '../util.js';
import { bar, columns } from './chart.js';
import { focusSoon, select, tabs } from './controls.js';
import { copyButton } from './copy.js';
import { contains, listState, opener, paged, searchBox, searched, setList, table } from './list.js';
import { facts } from './messages.js';
import { partitionTable } from './partitions.js';

const PAGE = 8;
const MODES = { members: { title: 'Members' }, partitions: { title: 'Partitions' } };
const MEASURES = { load: 'Load', lag: 'Lag', count: 'Partitions' };

/** Narrows a roster to what something points at, and brings it into view. */
export function reveal(list, change) {
  update({ lists: { ...state.lists, [list]: { sort: listState(list).sort, ...change } } });
  focusSoon(change.open ? '.roster .opener[aria-expanded=true]' : '.roster [type=search]');
}

const sorted = memo((rows, sort, measure) =>
  [...rows].sort(
    {
      name: (a, b) => inOrder(a.id ?? a.topic, b.id ?? b.topic),
      host: (a, b) => inOrder(a.host ?? '', b.host ?? ''),
      findings: (a, b) => b.flagged - a.flagged || b[measure] - a[measure] || b.lag - a.lag,
    }[sort] ?? ((a, b) => b[sort] - a[sort]),
  ),
);

function overview(list, members, measure, names, loadTitle) {
  const descending = [...members].sort((a, b) => b[measure] - a[measure]);
  const earlier =
    members[0].was?.[measure] === undefined ? [] : members.map((member) => member.was[measure]).sort((a, b) => b - a);
  const items = descending.map((member, index) => ({
    value: member[measure],
    behind: earlier[index],
    kind: member.flagged ? 'flagged' : '',
    title: `${names.short(member.id)}: ${figure(member[measure])}`,
    pick: () => reveal(list, { query: names.short(member.id), open: member.id }),
  }));
  return columns(
    `${MEASURES[measure]} of all ${plural(members.length, 'member')}, highest first${{ load: loadTitle.slice('Load'.length), lag: ', records' }[measure] ?? ''}`,
    items,
    {
      line: { label: 'Mean', value: sum(members, (member) => member[measure]) / members.length },
      legend: [
        earlier.length > 0 && ['behind', 'Before'],
        members.some((member) => member.flagged) && ['flagged', 'In a finding'],
      ],
    },
  );
}

function summary(partitions) {
  const topics = [...groupBy(partitions, (row) => row.topic)];
  if (topics.length > 3 || partitions.length > 16) return `in ${plural(topics.length, 'topic')}`;
  return topics.map(([topic, rows]) => html`<span>${topic} ${runs(rows.map((row) => row.partition))}</span>`);
}

const detail = (list, member, known, names) =>
  html` ${facts(
    [
      ['Id', html`<code>${member.id}</code> ${copyButton('Copy', () => member.id, 'Copy the id')}`],
      ['Client id', member.clientId],
      ['Instance id', member.instanceId],
      ['Capacity', member.capacity],
      ['Most partitions', member.maxPartitions],
    ],
    'traits',
  )}
  ${partitionTable(
    `${list} of ${member.id}`,
    [...member.partitions].sort((a, b) => b.flagged - a.flagged || b.load - a.load || b.lag - a.lag),
    known,
    names,
    { none: 'It holds no partition.' },
  )}`;

function memberTable(list, all, members, known, names) {
  const measure = known.load ? 'load' : 'count';
  const top = most(all, (member) => member[measure]);
  const change = (member, field) =>
    html`${member.was && figure(member.was[field]) !== figure(member[field]) ? html`<span class="was">${figure(member.was[field])} → </span>` : nothing}${figure(member[field])}`;
  const pieces = (member) =>
    member.partitions.map((row) => ({
      value: row.load ?? 1,
      kind: row.change ?? (row.flagged ? 'culprit' : ''),
      title: `${row.topic} ${row.partition}`,
    }));
  const barOf = (member) => bar(member[measure], top, pieces(member));
  // Under KIP-848 an id is random, and only the client id says whose it is.
  const place = (member) =>
    [
      member.host,
      !member.id.startsWith(member.clientId ?? '') && member.clientId,
      member.rack && `rack ${member.rack}`,
      member.draining && 'draining',
    ]
      .filter(Boolean)
      .join(' · ');
  const heading = (member) =>
    html`${opener(list, member.id, names.name(member.id))}
      <small class="under"
        >${place(member)} ${member.troubles.map((code) => html`<span class="tag warn">${words(code)}</span>`)}</small
      >`;
  return paged(
    list,
    members,
    PAGE,
    (rows) =>
      table(
        'Members',
        [
          { label: all.some((member) => member.host) ? 'Member and host' : 'Member', cell: heading },
          {
            label: 'Partitions',
            kind: known.load ? 'text' : 'wide',
            cell: (member) =>
              html`<span class="amount"
                  >${member.count === 0 && !member.was?.count ? 'idle' : change(member, 'count')}</span
                >${known.load ? nothing : barOf(member)}<small class="held">${summary(member.partitions)}</small>`,
          },
          known.load && {
            label: known.loadTitle,
            kind: 'wide',
            cell: (member) => html`<span class="amount">${change(member, 'load')}</span>${barOf(member)}`,
          },
          known.read && { label: `Read, ${known.unit}`, cell: (member) => figure(member.read) },
          known.lag && { label: 'Lag, records', cell: (member) => figure(member.lag) },
        ],
        rows,
        {
          key: (member) => member.id,
          kind: (member) => (member.flagged ? 'flagged' : ''),
          detail: (member) => listState(list).open === member.id && detail(list, member, known, names),
        },
      ),
    {
      none: all.length === 0 ? 'The group has no members.' : undefined,
      around: members.findIndex(({ id }) => id === listState(list).open),
    },
  );
}

const matchesMember = (member, query) =>
  contains(
    query,
    member.id,
    member.host,
    member.rack,
    member.clientId,
    member.instanceId,
    ...member.troubles.map(words),
  ) || member.partitions.some((row) => isPartition(row, query) || contains(query, row.topic));

const matchesPartition = (row, query) =>
  isPartition(row, query) || contains(query, row.topic, row.owner ?? 'nobody', row.host, ...row.troubles.map(words));

/** `rows` are from `holdings`. With `measured` false, what was read and what waits are left out. */
export function roster(list, rows, names, { measured = true } = {}) {
  const { members, partitions } = rows;
  const known = measured ? rows.known : { ...rows.known, lag: false, read: false };
  const { mode = 'members', sort = 'findings' } = listState(list);
  const measure = MEASURES[sort] ? sort : known.load ? 'load' : 'count';
  const sorts = [
    ['findings', 'Worst first'],
    known.load && ['load', 'By load'],
    known.lag && ['lag', 'By lag'],
    mode === 'members' && ['count', 'By partitions'],
    ['name', 'By name'],
    mode === 'members' && members.some((member) => member.host) && ['host', 'By host'],
  ].filter(Boolean);
  const changes = ['moved', 'inherited', 'new'].filter((change) => partitions.some((row) => row.change === change));
  return html`<div class="roster">
    ${members.length > PAGE ? overview(list, members, measure, names, known.loadTitle) : nothing}
    <div class="tools">
      ${tabs('List', MODES, mode, (to) => setList(list, { mode: to, page: 0, sort: undefined }), 'pills')}
      ${searchBox(list, 'Find a member, host or partition')}
      ${select('Order', sorts, sort, (to) => setList(list, { sort: to, page: 0 }))}
    </div>
    ${
      mode === 'members'
        ? memberTable(list, members, searched(list, sorted(members, sort, measure), matchesMember), known, names)
        : partitionTable(list, searched(list, sorted(partitions, sort, 'load'), matchesPartition), known, names, {
            owners: true,
          })
    }
    ${
      changes.length > 0
        ? html`<p class="keys">
            <span class="key"><i></i>Kept</span
            >${changes.map((change) => html`<span class="key"><i class=${change}></i>${words(change)}</span>`)}
          </p>`
        : nothing
    }
  </div>`;
}
