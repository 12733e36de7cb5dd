// Calls to the public API. Paths are relative, so the page works under a gateway's prefix.

async function send(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw new Error('The service cannot be reached. Check that it is running, then try again.');
  }
  const type = response.headers.get('Content-Type') ?? '';
  if (response.ok && !type.includes('json'))
    throw new Error('The answer is not from Allot. If a gateway wants you to log in again, reload the page.');
  if (response.ok) return response.json();
  const isProblem = type.includes('problem+json');
  const problem = isProblem ? await response.json() : { detail: `The server answered ${response.status}.` };
  throw Object.assign(new Error(problem.detail), { status: response.status, isProblem, faults: problem.errors });
}

export const get = (path, signal) => send(path, { signal });

/** The body goes as it is: a string or a file. */
export const postRaw = (path, type, body, signal) =>
  send(path, { method: 'POST', headers: { 'Content-Type': type }, body, signal });

export const post = (path, body, signal) => postRaw(path, 'application/json', JSON.stringify(body), signal);

export const put = (path, body) =>
  send(path, { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

export const pathOf = (...segments) => segments.map(encodeURIComponent).join('/');
