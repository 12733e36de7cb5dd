// Wires the page together: any change to the group refreshes the view that is open.
import { reporting } from './api.js';
import { showComparison } from './compare.js';
import { startCurl } from './curl.js';
import { byId } from './dom.js';
import { showFaults, startEditor } from './editor.js';
import { showGenerations, startGenerations } from './generations.js';
import { onChange } from './group.js';
import { showSimulation, startSimulation } from './simulate.js';
import { startSources } from './sources.js';
import { tabs } from './tabs.js';

const VIEWS = { compare: showComparison, simulate: showSimulation, generations: showGenerations };

let view;
let hasGroup = false;

async function refresh() {
  if (!hasGroup) return;
  const error = await reporting(byId('error'), VIEWS[view]);
  showFaults(error?.faults ?? []);
  // What is still on show belongs to an earlier group.
  byId('results').classList.toggle('stale', Boolean(error));
}

startEditor();
startSimulation(refresh);
startGenerations(refresh);
startCurl();
tabs(byId('views'), (panel) => {
  view = panel;
  refresh();
});
onChange(() => {
  hasGroup = true;
  refresh();
});
startSources();
