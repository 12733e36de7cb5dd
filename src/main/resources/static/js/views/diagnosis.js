// The story in one view: the group now, and what is wrong with it. advice.js has the rest.
import { sampleField } from '../editor/settings.js';
import { figure, plural, words } from '../format.js';
import { hasRates, original } from '../group/group.js';
import { hasLostReadings } from '../group/readings.js';
import { holdings } from '../group/holdings.js';
import { namesOf } from '../group/names.js';
import { isLive, watched } from '../group/watched.js';
import { html, nothing } from '../lit.js';
import { button, focusSoon } from '../parts/controls.js';
import { curlButton } from '../parts/copy.js';
import { notes } from '../parts/messages.js';
import { reveal, roster } from '../parts/roster.js';
import { state } from '../state.js';
import { advice, cost } from './advice.js';

const LIST = 'now';
const MOST_POINTERS = 4;
const MOST_ABOVE_FINDINGS = 4;
const NOBODY = {};
const LOST_READINGS =
  'The measured lag and reads are left out. They were taken before an owner, a subscription or a load changed, so they no longer apply.';

/** Buttons that lead to what a finding names. */
function pointers({ code, members = [], partitions = {} }, names) {
  const named = Object.entries(partitions).flatMap(([topic, numbers]) => numbers.map((number) => `${topic} ${number}`));
  const point = (text, change) => button(text, () => reveal(LIST, change), { kind: 'pointer' });
  return html`<div class="pointers">
    ${members.length > MOST_POINTERS ? point(`Its ${plural(members.length, 'member')}`, { query: words(code) }) : members.map((id) => point(names.name(id), { query: names.short(id), open: id }))}
    ${named.length > MOST_POINTERS ? point(`Its ${plural(named.length, 'partition')}`, { mode: 'partitions', query: words(code) }) : named.map((query) => point(query, { mode: 'partitions', query }))}
  </div>`;
}

function findingList({ findings, current }, names) {
  if (findings.length === 0 && isLive())
    return html`<p>${watched().health.stale ? 'That is not known now.' : 'The watch has raised nothing.'}</p>`;
  if (findings.length === 0)
    return html`<p>
      ${current ? 'Nothing that these figures show.' : 'Nobody holds anything yet, so there is nothing to diagnose.'}
    </p>`;
  return html`<ul class="findings">
    ${findings.map(
      (finding) =>
        html`<li>
          <h3>${words(finding.code)} <span class="tag ${finding.severity}">${finding.severity}</span></h3>
          <p>${names.within(finding.message, finding.members)}</p>
          ${pointers(finding, names)}
        </li>`,
    )}
  </ul>`;
}

function meaning({ weights, load, read, lag }, group) {
  const divided = group.members.some((member) => member.capacity) ? ', divided by its capacity' : '';
  if (read && hasRates(group))
    return `Load is the records that came to a member each second${divided}. Read is how many it got through each second.`;
  if (read)
    return `Load is the records that came to a member between the two readings${divided}. Read is how many it got through.`;
  if (load) return `Load is the ${weights ? 'sum of the weights' : 'number'} of a member's partitions${divided}.`;
  return lag ? 'One reading shows lag, but not load. Add a second, a minute later, to see the traffic.' : nothing;
}

const evenness = (ratio) => (ratio === '1' ? 'The load is even' : `The peak load is ${ratio} times the mean`);

function title() {
  if (isLive() && watched().health.stale) return 'The last reading';
  if (state.edits.some(([kind]) => kind !== 'sampleSeconds')) return 'As edited, before a rebalance';
  return state.base.isCopy ? 'As copied' : 'The group now';
}

export function diagnosis(compared) {
  const { group, current, findings } = compared;
  const names = namesOf(group, current?.assignment);
  const rows = holdings(group, current?.assignment ?? NOBODY, undefined, findings);
  if (group.topics.length === 0)
    return html`<p class="panel none">This group has no topics yet. Add topics and members under Edit.</p>`;
  const load = current?.metrics.load;
  const wrong = html`<section class="panel wrong">
    <h2 id="findings" tabindex="-1">What is wrong</h2>
    ${findingList(compared, names)}
  </section>`;
  // Under a long list the findings would be off the screen.
  const isShort = group.members.length <= MOST_ABOVE_FINDINGS;
  return html`${findings.length === 0 ? nothing : html`<p class="verdict">${button(`${words(findings[0].code)}. ${compared.recommendation.headline}.`, () => focusSoon('#findings'), { kind: 'link' })}</p>`}
    <div class="story">
      <div>
        <section class="panel now">
          <header>
            <h2>
              ${title()}
            </h2>
            ${load?.mean > 0 ? html`<span class="muted">${evenness(figure(load.max / load.mean))}</span>` : nothing}
          </header>
          ${notes(hasLostReadings(group) || state.base.lostReadings ? [LOST_READINGS] : [])}
          ${roster(LIST, rows, names)}
          <p class="muted">${meaning(rows.known, group)}</p>
          ${rows.known.read && !isLive() && original().request.sampleSeconds === undefined && state.editor !== 'settings' ? html`<div class="fields">${sampleField(group.sampleSeconds)}</div>` : nothing}
        </section>
        ${isShort ? wrong : nothing}
      </div>
      <div>
        ${isShort ? nothing : wrong}
        <section class="panel advice">
          <h2>What to do</h2>
          ${advice(compared, names, (id) => reveal(LIST, { query: names.short(id), open: id }))}
        </section>
        <section class="panel cost">
          <h2>What it costs</h2>
          ${cost(compared)}
        </section>
      </div>
    </div>
    ${curlButton('comparisons', group)}`;
}
