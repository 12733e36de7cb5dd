// "Copy as curl", for the call behind the view.
import { byId } from './dom.js';

let latest = { path: 'strategies' };

export function remember(path, body) {
  latest = { path, body };
}

/** The body goes in a quoted here-document, where the shell expands nothing. JSON on one line cannot end it. */
function command({ path, body }) {
  const url = new URL(path, document.baseURI).href.replaceAll("'", '%27');
  return body === undefined ? `curl '${url}'\n` : `curl '${url}' -H 'Content-Type: application/json' --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

export function startCurl() {
  const button = byId('copy-curl');
  const label = button.textContent;
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(command(latest));
      button.textContent = 'Copied';
      setTimeout(() => { button.textContent = label; }, 1500);
    } catch {
      // Browsers allow the clipboard only on HTTPS and localhost.
      byId('curl-text').value = command(latest);
      byId('curl').showModal();
      byId('curl-text').select();
    }
  });
}
