// How many members are enough.
import { answer } from '../answers.js';
import { post } from '../api.js';
import { figure, plural } from '../format.js';
import { described, hasRates, hasWeights, loadUnit, partitionCount, shownLoad } from '../group/group.js';
import { html } from '../lit.js';
import { columns } from '../parts/chart.js';
import { numberField } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { paged, table } from '../parts/list.js';
import { facts, notes, shown } from '../parts/messages.js';
import { adjust, state } from '../state.js';
import { memo, sum, times } from '../util.js';

const PAGE = 8;
const MOST_TICKS = 16;
const MOST_MEMBERS = 20_000;

/** Far enough to see past the present count, the recommended one, and the one that the target needs. */
function reach(group, targetLoad, recommended = 0) {
  const total = sum(group.topics, (topic) => (topic.weights ? sum(topic.weights) : topic.partitions));
  const needed = targetLoad ? Math.min(partitionCount(group), Math.ceil(total / targetLoad)) : 0;
  return Math.min(MOST_MEMBERS, Math.max(MOST_TICKS, 2 * Math.max(group.members.length, needed, recommended)));
}

/** Without weights the service counts joined partitions as one. */
const unitOf = (group) => (!hasWeights(group) && group.coPartitioned ? 'sets of joined partitions' : loadUnit(group));

/** A target that was typed as a rate stays that rate when the readings come to span another time. */
const targetOf = (group, { targetLoad, seconds }) =>
  targetLoad && seconds && hasRates(group) ? (targetLoad / seconds) * group.sampleSeconds : (targetLoad ?? undefined);

const requestOf = memo((group, chosen, recommended) => ({
  ...described(group),
  targetLoad: targetOf(group, chosen),
  membersPerHost: chosen.membersPerHost ?? 1,
  maxMembers: chosen.maxMembers ?? reach(group, targetOf(group, chosen), recommended),
}));

/** The answer lists only the counts at which the peak falls. */
const peakAt = (sizes, members) => sizes.findLast((size) => size.members <= members)?.peak;

function outcome({ group, request, current, membersNeeded, mostUseful, warnings, ...sized }) {
  const { membersPerHost: step, maxMembers } = request;
  const targetLoad = shownLoad(request, sized.targetLoad);
  const sizes = sized.sizes.map((size) => ({
    ...size,
    peak: shownLoad(request, size.peak),
    lowerBound: shownLoad(request, size.lowerBound),
  }));
  const now = request.members.length;
  const peak = hasWeights(group) ? `Peak load, ${loadUnit(group)}` : `Most ${unitOf(group)} a member`;
  // The peaks of the smallest counts would flatten all that matter.
  const from = Math.max(1, Math.floor(Math.min(now, membersNeeded ?? now, mostUseful, maxMembers) / 3 / step)) * step;
  const to = Math.min(maxMembers, Math.max(mostUseful + 2 * step, now));
  const counts = times(Math.max(0, Math.floor((to - from) / step) + 1), (index) => from + index * step);
  const items = counts.map((members) => ({
    value: peakAt(sizes, members) ?? 0,
    kind: members === membersNeeded ? 'enough' : members === now ? 'picked' : '',
    title: `${plural(members, 'member')}: ${figure(peakAt(sizes, members))}`,
    tick: counts.length <= MOST_TICKS ? members : undefined,
  }));
  return html`${facts([
      ['Members now', figure(now)],
      [`${peak}, evened out`, current && figure(shownLoad(request, current.peak))],
      targetLoad && ['Members needed', membersNeeded === undefined ? 'Out of reach' : figure(membersNeeded)],
      ['More stop helping at', plural(mostUseful, 'member')],
    ])}
    ${notes(warnings.map(({ message }) => message))}
    ${columns(`${peak} by the number of members`, items, {
      line: targetLoad && { label: `One member can carry, ${unitOf(group)}:`, value: targetLoad },
      ends: [from, counts.at(-1) ?? from].map((count) => plural(count, 'member')),
      legend: [items.some(({ kind }) => kind === 'picked') && ['picked', 'Now'], membersNeeded && ['enough', 'Needed']],
    })}
    <h3>The counts at which the peak falls</h3>
    ${paged(
      'sizes',
      sizes,
      PAGE,
      (rows) =>
        table(
          'Sizes',
          [
            { label: 'Members', cell: (size) => plural(size.members, 'member') },
            { label: peak, cell: (size) => figure(size.peak) },
            { label: `Proven lower bound, ${unitOf(group)}`, cell: (size) => figure(size.lowerBound) },
            { label: 'Idle members', cell: (size) => figure(size.idleMembers) },
          ],
          rows,
          { kind: (size) => (size.members === membersNeeded ? 'picked' : '') },
        ),
      {
        none: 'There are none in this range.',
        around: sizes.findLastIndex((size) => size.members <= (membersNeeded ?? now)),
      },
    )}`;
}

export function sizing({ group, recommendation }) {
  const request = requestOf(group, state.sizing, recommendation.members);
  const sized = answer(
    'sizing',
    [request],
    async (signal) => ({ group, request, ...(await post('sizings', request, signal)) }),
    { lasting: true },
  );
  const field = (label, name, limits) =>
    numberField(label, request[name], (value) => adjust('sizing', { [name]: value }), limits);
  const measured = request.targetLoad === undefined && shownLoad(group, sized.value?.targetLoad);
  const seconds = hasRates(group) ? group.sampleSeconds : null;
  const setTarget = (load) => adjust('sizing', { targetLoad: load && load * (seconds ?? 1), seconds });
  return html`<section class="panel sizing">
      <h2>How many members are enough?</h2>
      <div class="fields">
        ${numberField('One member can carry', shownLoad(group, request.targetLoad), setTarget, { min: 0.001, whole: false, unit: unitOf(group), empty: measured ? `${figure(measured)}, from the readings` : 'not known' })}
        ${field('Members a host', 'membersPerHost', { min: 1, max: 1000 })}
        ${field('Most members to try', 'maxMembers', { min: 1, max: MOST_MEMBERS })}
      </div>
      ${shown(sized, outcome)}
    </section>
    ${curlButton('sizings', request)}`;
}
