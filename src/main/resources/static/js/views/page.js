// The frame: the group's name and source, and the choice of view.
import { editor } from '../editor/editor.js';
import { plural, timeOfDay } from '../format.js';
import { asJson, comparison, openGroup, original, partitionCount, undo } from '../group/group.js';
import { isLive, watched, withVerdict } from '../group/watched.js';
import { link } from '../link.js';
import { html, keyed, nothing } from '../lit.js';
import { button, focusSoon, tabs } from '../parts/controls.js';
import { copyButton, copyDialog, download } from '../parts/copy.js';
import { notes, shown } from '../parts/messages.js';
import { openWatched } from '../sources/overview.js';
import { otherGroups } from '../sources/paste.js';
import { navigate, state, update } from '../state.js';
import { diagnosis } from './diagnosis.js';
import { fleet } from './fleet.js';
import { generations } from './generations.js';
import { health } from './health.js';
import { simulation } from './simulation.js';
import { sizing } from './sizing.js';
import { sources } from './sources.js';
import { strategies } from './strategies.js';

function undoLast() {
  undo();
  focusSoon('#view');
}

const compared = (view) => () => {
  const answer = comparison();
  const draw = (value) => view(isLive() ? withVerdict(value) : value);
  return html`${shown(answer, draw)}${answer.error && state.edits.length > 0 ? button('Undo the last edit', undoLast) : nothing}`;
};

const VIEWS = {
  diagnosis: { title: 'Diagnosis', draw: compared(diagnosis) },
  strategies: { title: 'Strategies', draw: compared(strategies) },
  simulation: { title: 'Simulate', draw: compared(simulation) },
  sizing: { title: 'Sizing', draw: compared(sizing) },
  generations: { title: 'Generations', draw: generations },
};

async function linkOrNotice() {
  const href = await link();
  if (!href)
    update({ notice: 'This group is too large for a link. Download it, and send the file: it opens under JSON.' });
  return href;
}

function toggleEditor() {
  update({ editor: state.editor ? null : 'members' });
  focusSoon('.editor [aria-selected=true]');
  // Where the editor covers half the screen, the view gets the other half.
  queueMicrotask(() => {
    if (state.editor && getComputedStyle(document.querySelector('.editor')).position === 'fixed')
      document.querySelector('main > .tabs').scrollIntoView();
  });
}

function heading(group) {
  const { name, watchedIn } = state.base;
  const { warnings, readAt } = original();
  const source = isLive() ? `Cluster ${watchedIn}${readAt ? `, read at ${timeOfDay(readAt)}` : ''}` : state.base.source;
  const { assignor, protocol, client } = group.running ?? {};
  const about = [
    plural(group.members.length, 'member'),
    `${plural(partitionCount(group), 'partition')} of ${plural(group.topics.length, 'topic')}`,
    assignor,
    protocol && `${protocol} protocol`,
    client && `${client} client`,
  ];
  return html`<header class="heading">
    <div>
      <p class="source">
        <span>${source}</span
        >${state.edits.length > 0 ? html`<span class="tag">with ${plural(state.edits.length, 'edit')}</span>` : nothing}
      </p>
      <h1 tabindex="-1" title=${name}>${name}</h1>
      <p class="about">${about.filter(Boolean).join(' · ')}</p>
    </div>
    <div class="actions">
      ${otherGroups()}
      <button type="button" id="edit" aria-expanded=${state.editor !== null} @click=${toggleEditor}>Edit</button>
      ${copyButton('Copy link', linkOrNotice)}${button('Download', () => download(`${name}.json`, asJson(group)))}
    </div>
    ${
      warnings.length === 0
        ? nothing
        : html`<details class="assumptions">
            <summary>The import made ${plural(warnings.length, 'assumption')}</summary>
            ${notes(warnings.map(({ message }) => message))}
          </details>`
    }
  </header>`;
}

const copyNote = ({ watchedIn, name }) =>
  html`<p class="notes copy">
    This is a copy, which does not follow the cluster.
    ${button('Back to the live group', () => openWatched(watchedIn, name), { kind: 'link' })}
  </p>`;

function workspace() {
  const { base } = state;
  if (isLive() && !watched().reading) return html`<main><h1 tabindex="-1">${base.name}</h1>${health()}</main>`;
  // The first edit of a watched group makes a copy, which must not take the focus out of the editor.
  const identity = base.watchedIn ? `${base.watchedIn}/${base.name}` : base;
  return html`<div class="workspace ${state.editor ? 'editing' : ''}">
    <main>
      ${heading(openGroup())} ${isLive() ? health() : base.watchedIn ? copyNote(base) : nothing}
      ${tabs('View', VIEWS, state.view, (view) => navigate({ view }))}
      <div id="view" role="tabpanel" tabindex="-1" aria-label=${VIEWS[state.view].title}>
        ${keyed(identity, keyed(state.view, VIEWS[state.view].draw()))}
      </div>
    </main>
    ${state.editor ? keyed(identity, editor()) : nothing}
  </div>`;
}

function toggleSources() {
  navigate({ opening: state.opening ? null : 'first' });
  focusSoon('h1');
}

/** The name of what is open, if anything is. */
export const openName = () => state.place?.fleet ?? state.base?.name;

function content() {
  if (state.opening || !openName()) return sources();
  return state.place?.fleet ? fleet(state.place.fleet) : workspace();
}

export const page = () =>
  html` <header class="masthead">
      <span class="brand"><img src="icon.svg" alt="" width="20" height="20" />Allot</span>
      ${openName() ? button(state.opening ? `Back to ${openName()}` : 'Open a group', toggleSources) : nothing}
      <a href="swagger-ui.html">API reference</a>
    </header>
    ${state.notice ? html`<p class="notice" role="alert"><span>${state.notice}</span>${button('Dismiss', () => update({ notice: null }))}</p>` : nothing}
    ${content()} ${copyDialog()}`;
