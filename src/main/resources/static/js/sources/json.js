// A group from a request's body. The service judges the text as it was typed.
import { post, postRaw } from '../api.js';
import { asJson, openGroup } from '../group/group.js';
import { html, nothing } from '../lit.js';
import { button, fileButton } from '../parts/controls.js';
import { problemAsTyped } from '../parts/messages.js';
import { adjust, state } from '../state.js';
import { load, open, progress } from './load.js';
import { textBox } from './textbox.js';

/** A text box would freeze on more. */
const LONGEST_SHOWN = 300_000;

/** To the API a null field is an absent one. */
function withoutNulls(key, value) {
  return value === null && !Array.isArray(this) ? undefined : value;
}

/** A comparison takes any body of /assignments, and records nothing. */
async function judge(text, signal) {
  await postRaw('comparisons', 'application/json', text, signal);
  const { strategy, dryRun, expectedGeneration, explain, ...request } = JSON.parse(text.trim(), withoutNulls);
  // Only the service knows the strategy's other names.
  const named = strategy && (await post('comparisons', { topics: [], members: [], strategies: [strategy] }, signal));
  return { strategy: named?.results[0].strategy ?? null, request };
}

function use(textOf, name) {
  load(
    'Checking the request.',
    async (signal) => judge(await textOf(), signal),
    ({ request, strategy }) => open({ name: request.groupId ?? name, source: 'JSON', request }, { strategy }),
  );
}

export function json() {
  const current = state.base ? asJson(openGroup()) : '';
  const text = state.drafts.json ?? (current.length < LONGEST_SHOWN ? current : '');
  const submit = () => use(() => text, 'Your group');
  return html`<p>
      A body for <code>POST /assignments</code> or <code>POST /comparisons</code>. With a <code>groupId</code> it starts
      from history. Nothing is recorded.
    </p>
    ${textBox('json', 'Request', text, submit, '{"topics": [{"name": "orders", "partitions": 6}], "members": [{"id": "a"}, {"id": "b"}]}')}
    <div class="actions">
      ${button('Use this group', submit, { kind: 'primary' })}
      ${fileButton('Open a file', (file) => use(() => file.text(), file.name.replace(/\.json$/, '')))}
      ${state.base ? button('Replace with the open group', () => adjust('drafts', { json: undefined }), { off: state.drafts.json === undefined }) : nothing}
    </div>
    ${progress(problemAsTyped)}`;
}
