// Tables with a row for each partition.
import { figure, plural } from '../format.js';
import { isPartition } from '../group/holdings.js';
import { html } from '../lit.js';
import { most } from '../util.js';
import { bar } from './chart.js';
import { contains, paged, searchAbove, searched, table } from './list.js';

const PAGE = 10;
const PARTITION = {
  label: 'Partition',
  cell: ({ topic, partition }) => html`<span class="partition">${topic} <b>${partition}</b></span>`,
};

const REASONS = {
  'owner-left': 'Its owner left',
  unsubscribed: 'Its owner no longer reads the topic',
  draining: 'Its owner is draining',
  'over-cap': 'Its owner was over its cap',
  'co-partitioned': 'To stay with the partitions that it is joined to',
  recomputed: 'The strategy ignores present owners',
  load: 'To even out the load',
  balance: 'To even out the counts',
  'topic-spread': 'To spread the topic',
  host: 'To lighten a host',
  rack: 'To be read in its own rack',
  chain: 'To make room for another move',
};

export function partitionTable(list, partitions, known, names, { owners = false, none } = {}) {
  const top = most(partitions, (row) => row.load);
  const change = (row) =>
    row.change === 'moved' || row.change === 'inherited'
      ? html`${row.change} from ${names.name(row.from)}`
      : (row.change ?? 'kept');
  return paged(
    list,
    partitions,
    PAGE,
    (rows) =>
      table(
        'Partitions',
        [
          PARTITION,
          owners && {
            label: 'Owner',
            kind: 'text whole',
            cell: (row) =>
              row.owner === undefined
                ? 'nobody'
                : html`${names.name(row.owner)}<small class="under">${row.host}</small>`,
          },
          partitions.some((row) => row.change) && { label: 'Change', kind: 'text whole', cell: change },
          known.weights && {
            label: `Load, ${known.unit}`,
            kind: 'wide',
            cell: (row) => html`<span class="amount">${figure(row.load)}</span>${bar(row.load, top)}`,
          },
          known.read && { label: `Read, ${known.unit}`, cell: (row) => figure(row.read) },
          known.lag && { label: 'Lag, records', cell: (row) => figure(row.lag) },
        ],
        rows,
        { kind: (row) => (row.flagged ? 'flagged' : '') },
      ),
    { none },
  );
}

const why = ({ reason }) => REASONS[reason] ?? reason;

/** The moves are those of an explained answer. */
export function movePanel(list, moves, names) {
  const matches = (move, query) =>
    isPartition(move, query) || contains(query, move.topic, move.from, move.to, why(move));
  return html`<section class="panel moves">
    <h2>${plural(moves.length, 'move')}</h2>
    ${searchAbove(list, 'Find a move', moves.length > PAGE)}
    ${paged(
      list,
      searched(list, moves, matches),
      PAGE,
      (rows) =>
        table(
          'Moves',
          [
            PARTITION,
            { label: 'From', kind: 'text whole', cell: (move) => names.name(move.from) },
            { label: 'To', kind: 'text whole', cell: (move) => names.name(move.to) },
            { label: 'Why', kind: 'text whole', cell: why },
          ],
          rows,
        ),
      { none: moves.length === 0 ? 'No partition changes hands.' : undefined },
    )}
  </section>`;
}
