// A group from the output of Kafka's tools.
import { postRaw } from '../api.js';
import { html, nothing } from '../lit.js';
import { button, fileButton, select } from '../parts/controls.js';
import { snippet } from '../parts/copy.js';
import { faultsOf, problemAsTyped } from '../parts/messages.js';
import { FRESH, navigate, state } from '../state.js';
import { load, open, progress } from './load.js';
import { linesOf, selectLine, textBox } from './textbox.js';

const COMMAND = `d() { kafka-consumer-groups.sh --bootstrap-server localhost:9092 --describe --group billing "$@"; }
d; sleep 60; d; d --state`;

const SOURCE = 'Pasted output';
const KEPT_PASTES = 5;

/** The latest pastes, newest first: `{at, text, groups}`. Back may lead to any of them. */
const pastes = () => state.drafts.pastes ?? [];
const isChosen = ({ base }) => state.base?.source === SOURCE && base.name === state.base.name;

/** The open group's paste, with the edits that the group has by now. */
function openPaste() {
  const found = pastes().find(({ at }) => at === state.base?.pastedAt);
  return (
    found && {
      ...found,
      groups: found.groups.map((group) => (isChosen(group) ? { ...group, edits: state.edits } : group)),
    }
  );
}

const keeping = (kept) => ({
  ...state.drafts,
  pastes: [kept, ...pastes().filter(({ at }) => at !== kept.at)].slice(0, KEPT_PASTES),
});

const trafficOf = ({ topics }) => JSON.stringify(topics.map(({ weights, consumed }) => [weights, consumed]));

/** How many tables of offsets name the group. */
const readings = (text, name) => text.split(/current-offset/i).filter((rows) => rows.includes(`\n${name} `)).length;

/** The group that was chosen stays chosen. If lines were only added, wherever that was, the edits stay too. */
function use(found, text) {
  const [earlier, lines, at] = [openPaste(), new Set(linesOf(text).map((line) => line.trim())).add(''), Date.now()];
  const grew = earlier?.text && linesOf(earlier.text).every((line) => lines.has(line.trim()));
  const groups = found.map(({ groupId: name = 'Unnamed group', request, warnings }) => {
    const before = grew && earlier.groups.find(({ base }) => base.name === name);
    // Another reading changes the time between the first and the last.
    const stays = ([kind]) =>
      kind !== 'sampleSeconds' ||
      (trafficOf(before.base.request) === trafficOf(request) && readings(earlier.text, name) === readings(text, name));
    return { base: { name, source: SOURCE, pastedAt: at, request, warnings }, edits: before ? before.edits.filter(stays) : [] };
  });
  const { base, edits } = groups.find(isChosen) ?? groups[0];
  open(base, { edits, drafts: keeping({ at, text, groups }) });
}

/** A file goes as it is, so the service can tell its encoding. */
function importFrom(body) {
  const text = typeof body === 'string' ? body : '';
  const ask = (signal) =>
    postRaw('imports', 'text/plain', body, signal).catch((error) => {
      throw Object.assign(error, { text });
    });
  load('Reading the output.', ask, ({ groups }) => use(groups, text));
}

function failure(error) {
  if (/^\s*\{[^]*"(topics|members)"\s*:/.test(error.text)) {
    const move = () => navigate({ opening: 'json', drafts: { ...state.drafts, json: error.text } });
    return problemAsTyped({ message: 'This looks like a request to Allot, which belongs under JSON.' }, button('Open it under JSON', move));
  }
  const { line } = faultsOf(error)[0];
  return problemAsTyped(
    error,
    line && error.text
      ? html`<pre>${linesOf(error.text)[line - 1]}</pre>
          ${button(`Show line ${line}`, () => selectLine(line))}`
      : nothing,
  );
}

export function paste() {
  const text = state.drafts.paste ?? '';
  const submit = () => importFrom(text);
  return html`<p>
      Paste what <code>kafka-consumer-groups.sh --describe</code> or <code>rpk group describe</code> prints. One reading
      shows owners and lag. Two, a minute apart, also show the traffic:
    </p>
    ${snippet(COMMAND, 'Copy the command')}
    ${textBox('paste', 'Output of the tool', text, submit, 'GROUP    TOPIC   PARTITION  CURRENT-OFFSET  LOG-END-OFFSET  LAG  CONSUMER-ID …')}
    <div class="actions">
      ${button('Diagnose', submit, { kind: 'primary' })}${fileButton('Open a file', importFrom)}<span class="muted"
        >It goes to this service and nowhere else.</span
      >
    </div>
    ${progress(failure)}`;
}

/** The choice among the groups of a paste that has several. */
export function otherGroups() {
  const opened = openPaste();
  const groups = opened?.groups ?? [];
  if (groups.length < 2) return nothing;
  const pick = (index) =>
    navigate({
      ...FRESH,
      ...groups[index],
      view: state.view,
      drafts: keeping(opened),
    });
  return select(
    `${groups.length} groups in the paste`,
    groups.map(({ base }, index) => [index, base.name]),
    groups.findIndex(isChosen),
    pick,
  );
}
