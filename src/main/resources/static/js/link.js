// Keeps the work in the URL's fragment, which no server sees. Work that is too large for a link stays in the
// browser's history entry, where a reload and Back still find it. So does all but the address of what is live.
import { addressOf, followed, workAt } from './address.js';
import { NO_WORK, restore, state, subscribe, update } from './state.js';
import { mapValues, memo, same } from './util.js';

const LONGEST_LINK = 64_000;
const TOO_LARGE = 'too-large';

const pipe = (data, transform) => new Response(new Blob([data]).stream().pipeThrough(transform));

async function pack(value) {
  const bytes = new Uint8Array(await pipe(JSON.stringify(value), new CompressionStream('deflate')).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}

function unpack(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
  return pipe(bytes, new DecompressionStream('deflate')).json();
}

const workOf = (source) => mapValues(NO_WORK, (blank, key) => (key in source ? source[key] : blank));

/** The group is most of the work and seldom changes, so it is packed apart. */
const packBase = memo(pack);

let saved = workOf(state);
let queue = Promise.resolve();
let waiting = 0;
/** Counts the visits to history entries, so that what was meant for one never lands on the next. */
let visit = 0;

function enqueue(task) {
  waiting++;
  queue = queue.then(task).finally(() => {
    waiting--;
    update({});
  });
}

async function save({ base, ...rest }, isStep, meantFor) {
  const packed = `${await pack(rest)}.${await packBase(base)}`;
  if (meantFor !== visit) return;
  const address = addressOf(rest) ?? (packed.length > LONGEST_LINK ? TOO_LARGE : undefined);
  const entry = address ? [packed, '', `#${address}`] : [null, '', `#${packed}`];
  try {
    if (isStep) history.pushState(...entry);
    else history.replaceState(...entry);
  } catch {
    update({ notice: 'The browser would not keep this step, so a reload loses it. Download the group to keep it.' });
  }
}

async function read(fragment, entry) {
  if (fragment === '') return { work: NO_WORK };
  if (fragment.startsWith('/') && !entry) {
    const work = workAt(fragment);
    return work ? { work: workOf(work) } : { work: NO_WORK, notice: 'There is nothing at this address.' };
  }
  if (fragment === TOO_LARGE && !entry) {
    return {
      work: NO_WORK,
      notice: 'That group was too large for a link. Ask for its download, and open the file under JSON.',
    };
  }
  try {
    const [rest, base] = await Promise.all((entry ?? fragment.slice(0, LONGEST_LINK)).split('.').map(unpack));
    if (base === undefined) throw new Error('The group is missing.');
    return { work: followed(workOf({ ...rest, base })) };
  } catch {
    return { work: NO_WORK, notice: 'This link is damaged or cut short, so its group cannot be shown.' };
  }
}

function arrive() {
  // A link that ends a sentence may have taken its full stop or bracket along. In an address, that may be part of a name.
  const fragment = location.hash.slice(1).replace(/^([^/].*?)[^\w-]+$/s, '$1');
  const [entry, thisVisit] = [history.state, ++visit];
  saved = null;
  enqueue(async () => {
    const { work, notice } = await read(fragment, entry);
    if (thisVisit !== visit) return;
    // What is unchanged keeps its identity, and so its answers.
    saved = mapValues(work, (value, key) =>
      JSON.stringify(value) === JSON.stringify(state[key]) ? state[key] : value,
    );
    restore(saved, notice);
  });
  update({ loading: null });
}

export const isSaving = () => waiting > 0;

/** The link to the work, or nothing where it is too large for one. */
export const link = () =>
  queue.then(() => {
    const address = addressOf(state);
    if (address) return new URL(`#${address}`, location.href).href;
    return location.hash === `#${TOO_LARGE}` ? undefined : location.href;
  });

/** Resolves once the work in the address has been restored. */
export function keepWork() {
  subscribe((how) => {
    const [work, meantFor] = [workOf(state), visit];
    if (!saved || same(Object.values(work), Object.values(saved))) return;
    saved = work;
    enqueue(() => save(work, how === 'navigate', meantFor));
  });
  addEventListener('popstate', arrive);
  arrive();
  return queue;
}

/** Drafts are no part of a link. They last as long as the browser's tab. */
export function keepDrafts() {
  const key = `allot ${location.pathname}`;
  addEventListener('pagehide', () => {
    const { pastes, ...boxes } = state.drafts;
    // Where there is no room, something older must not be left in its place.
    [state.drafts, { ...boxes, pastes: pastes?.slice(0, 1) }, { ...boxes, lost: true }, { lost: true }].some(
      (drafts) => {
        try {
          sessionStorage.setItem(key, JSON.stringify(drafts));
          return true;
        } catch {
          return false;
        }
      },
    );
  });
  try {
    const { lost, ...drafts } = JSON.parse(sessionStorage.getItem(key)) ?? {};
    update({ drafts, ...(lost && { notice: 'Some of what was pasted was too large to keep over a reload.' }) });
  } catch {
    // Storage is forbidden, so the boxes start empty.
  }
}
