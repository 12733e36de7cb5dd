// The open group, and what the service says of it.
import { answer } from '../answers.js';
import { post } from '../api.js';
import { moment } from '../format.js';
import { navigate, state } from '../state.js';
import { memo, sum } from '../util.js';
import { applyEdits } from './edits.js';
import { hasTraffic } from './readings.js';
import { isLive, watched } from './watched.js';

const edited = memo(applyEdits);

const UNREAD = { request: { topics: [], members: [] }, warnings: [] };

/** The group before any edit, as `{request, warnings}`. */
export const original = () => (isLive() ? (watched().reading ?? UNREAD) : state.base);

/** A body for /comparisons. */
export const openGroup = () => edited(original().request, state.edits);

/** The watch would overwrite an edit, so the first makes a copy of its latest reading. */
function asCopy() {
  const { request, warnings, readAt } = original();
  const { name, watchedIn } = state.base;
  const source = `From the cluster ${watchedIn}${readAt ? `, at ${moment(readAt)}` : ''}`;
  const historyId = watched().health?.steering?.historyId;
  return { place: null, base: { name, source, request, warnings, watchedIn, historyId, isCopy: true } };
}

export const edit = (...change) => navigate({ ...(isLive() && asCopy()), edits: [...state.edits, change] });
export const undo = () => navigate({ edits: state.edits.slice(0, -1) });

export const partitionCount = (group) => sum(group.topics, (topic) => topic.partitions);
export const hasWeights = (group) => group.topics.some((topic) => topic.weights);

/** People see loads for each second, where the time that they cover is known. */
export const hasRates = (group) => group.sampleSeconds !== undefined && hasWeights(group);
export const shownLoad = (group, load) => (load !== undefined && hasRates(group) ? load / group.sampleSeconds : load);

/** Weights count records only where they come from two readings. A recorded generation has weights of its own. */
export function weightUnit(group) {
  const wasMeasured = state.base && state.view !== 'generations' && (hasTraffic(original().request) || state.base.hadTraffic);
  return hasTraffic(group) || wasMeasured ? 'records' : 'weight';
}

export const loadUnit = (group) =>
  hasWeights(group) ? `${weightUnit(group)}${hasRates(group) ? ' a second' : ''}` : 'partitions';

/** For the load of a member. */
export const loadTitle = (group, title) =>
  `${title}, ${loadUnit(group)}${group.members.some(({ capacity = 1 }) => capacity !== 1) ? ' ÷ capacity' : ''}`;

/** The answer carries the group that it is for, as a view may go on showing it while the next is awaited. */
export function comparison() {
  const group = openGroup();
  return answer('comparison', [group], async (signal) => ({ group, ...(await post('comparisons', group, signal)) }), {
    lasting: true,
  });
}

/** The fields that describe the group, which every call takes. */
export const described = ({ groupId, strategy, strategies, dryRun, expectedGeneration, explain, ...group }) => group;

/** The strategy that the user picked, or else the recommended one. */
export const chosen = (results, recommended) =>
  [state.strategy, recommended].map((name) => results.find(({ strategy }) => strategy === name)).find(Boolean) ??
  results[0];

/** One topic, member or holder on a line. */
export const asJson = memo((group) => {
  const lines = (items) => `\n${items.map((item) => `  ${item}`).join(',\n')}\n`;
  const field = ([key, value]) => {
    if (key === 'previous')
      return `{${lines(Object.entries(value).map((entry) => entry.map((part) => JSON.stringify(part)).join(': ')))}}`;
    return key === 'topics' || key === 'members'
      ? `[${lines(value.map((item) => JSON.stringify(item)))}]`
      : JSON.stringify(value);
  };
  return `{${Object.entries(group)
    .map((entry) => `"${entry[0]}": ${field(entry)}`)
    .join(',\n')}}\n`;
});
