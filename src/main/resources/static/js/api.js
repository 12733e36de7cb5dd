// Calls to the public API. Paths are relative, so the page works under a gateway's prefix.
import { byId, fill, h } from './dom.js';

const running = new Map();

/** Calls on one channel replace each other: the earlier one is aborted, so its answer never shows. */
export async function call(channel, path, body) {
  cancel(channel);
  const controller = new AbortController();
  running.set(channel, controller);
  byId('progress').textContent = 'Working…';
  try {
    const post = body !== undefined && { method: 'POST', body, headers: { 'Content-Type': 'application/json' } };
    const response = await fetch(path, { ...post, signal: controller.signal });
    if (response.ok) return await response.json();
    const isProblem = response.headers.get('Content-Type')?.includes('problem+json');
    const problem = isProblem ? await response.json() : { detail: `The server answered ${response.status}.` };
    throw Object.assign(new Error(problem.detail), { status: response.status, faults: problem.errors });
  } catch (error) {
    throw error instanceof TypeError ? new Error('The service cannot be reached. Check that it is running, then try again.') : error;
  } finally {
    if (running.get(channel) === controller) running.delete(channel);
    if (running.size === 0) byId('progress').textContent = '';
  }
}

export const cancel = (channel) => running.get(channel)?.abort();

/** Runs some work, and shows in a box why it failed. Returns the error, if there was one. */
export async function reporting(box, work) {
  try {
    fill(box);
    await work();
  } catch (error) {
    if (error.name === 'AbortError') return undefined;
    const faults = error.faults ?? [{ detail: error.message }];
    fill(box, faults.map((fault) => h('p', {}, fault.pointer && [h('code', {}, fault.pointer), ' '], fault.detail)));
    return error;
  }
  return undefined;
}

export const groupPath = (groupId) => `groups/${encodeURIComponent(groupId)}`;

/** The first thousand. */
export const recordedGroups = async (channel) => (await call(channel, 'groups?limit=1000')).items.map((group) => group.groupId);
