// The one state. Views read it, and change it only through the functions here.

/** What belongs to one group, and so starts afresh with the next. */
export const FRESH = {
  /** What the user changed in the group: see group/edits.js. */
  edits: [],
  view: 'diagnosis',
  /** The editor's section, while it is open. */
  editor: null,
  /** Each list's search, page and open row, by the list's name. */
  lists: {},
  strategy: null,
  scenario: {},
  sizing: {},
  generations: {},
};

/** The work: what a reload, Back and a link bring back. */
export const NO_WORK = {
  /** The group as it was opened: `{name, source, request, warnings}`, and `watchedIn` and `isCopy` if a watch gave it. */
  base: null,
  /** What is followed live, and so has a plain address: `{fleet}` or `{cluster, groupId}`. */
  place: null,
  /** The cluster that the sources show. */
  clusterName: null,
  /** The tab of the sources, while they are shown in place of the group. 'first' is the one that suits this service. */
  opening: 'first',
  ...FRESH,
};

export let state = {
  ...NO_WORK,
  /** The text in the boxes, `paste` and `json`, which only typing changes; and the latest `pastes`, with all their groups. */
  drafts: {},
  cluster: { sampleSeconds: 30 },
  /** The names of the configured clusters. */
  clusters: [],
  /** The import that is under way, and why the latest one failed. */
  loading: null,
  failure: null,
  notice: null,
  copying: null,
};

const listeners = [];

/** A listener is told how the state changed: by `update`, `navigate` or `restore`. */
export const subscribe = (listener) => listeners.push(listener);

function set(change, how) {
  state = { ...state, ...change };
  listeners.forEach((listener) => listener(how));
}

export const update = (change) => set(change, 'update');

/** A step that Back undoes. It ends whatever the step before was waiting for. */
export const navigate = (change) => set({ ...change, loading: null, failure: null, notice: null }, 'navigate');

export const restore = (work, notice = null) =>
  set({ ...NO_WORK, ...work, loading: null, failure: null, notice }, 'restore');

/** Changes some fields of one part of the state. */
export const adjust = (part, change) => update({ [part]: { ...state[part], ...change } });
