// Draws the page from the state, whenever that changes.
import { sweep } from './answers.js';
import { get } from './api.js';
import { isSaving, keepDrafts, keepWork } from './link.js';
import { render } from './lit.js';
import { restore, state, subscribe, update } from './state.js';
import { openName, page } from './views/page.js';

let due = false;

function draw() {
  due = false;
  try {
    render(page(), document.body);
  } catch (error) {
    // A link can hold anything.
    if (!state.notice) restore({}, 'This group cannot be shown. If it came from a link, the link is damaged.');
    throw error;
  }
  document.title = openName() && !state.opening ? `${openName()} · Allot` : 'Allot';
  document.body.dataset.busy = sweep() || isSaving() || state.loading !== null;
}

// Without the list the page still works, and the Cluster tab asks again.
const listed = get('clusters').then(
  ({ items }) => update({ clusters: items.map(({ name }) => name) }),
  () => {},
);
await Promise.all([listed, keepWork()]);
keepDrafts();
subscribe(() => {
  if (!due) queueMicrotask(draw);
  due = true;
});
draw();
