// The ways to get a group onto the page. They take the place of the open group, so its advice never sits beside a failed import.
import { answer } from '../answers.js';
import { get } from '../api.js';
import { html, keyed } from '../lit.js';
import { button, tabs } from '../parts/controls.js';
import { shown } from '../parts/messages.js';
import { cluster } from '../sources/cluster.js';
import { fleets } from '../sources/fleets.js';
import { history } from '../sources/history.js';
import { json } from '../sources/json.js';
import { open } from '../sources/load.js';
import { paste } from '../sources/paste.js';
import { navigate, state } from '../state.js';

const SOURCES = {
  paste: { title: 'Paste', draw: paste },
  cluster: { title: 'Cluster', draw: cluster },
  fleets: { title: 'Fleets', draw: fleets },
  history: { title: 'History', draw: history },
  json: { title: 'JSON', draw: json },
};

const startEmpty = () =>
  open({ name: 'New group', source: 'Made here', request: { topics: [], members: [] } }, { editor: 'topics' });

export function sources() {
  const tab = SOURCES[state.opening] ? state.opening : state.clusters.length > 0 ? 'cluster' : 'paste';
  const examples = answer('examples', [], (signal) => get('examples/compare.json', signal));
  return html`<main class="sources ${tab === 'cluster' ? 'roomy' : ''}">
    <h1 tabindex="-1">What is wrong with your consumer group?</h1>
    <p class="lead">See who holds what, why a consumer is hot, what to do about it, and what that costs.</p>
    <section class="panel">
      ${tabs('Source', SOURCES, tab, (opening) => navigate({ opening }))}
      <div role="tabpanel" aria-label=${SOURCES[tab].title}>${keyed(tab, SOURCES[tab].draw())}</div>
    </section>
    <h2>Or start from an example</h2>
    ${shown(
      examples,
      (all) =>
        html`<div class="examples">
          ${all.map(({ summary, request }) => button(summary, () => open({ name: summary, source: 'Example', request })))}
          ${button('An empty group', startEmpty)}
        </div>`,
    )}
  </main>`;
}
