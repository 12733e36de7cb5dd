// Building elements. Children that are strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

/** An attribute that is a function is a listener, and one named --x is a CSS variable. */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (name.startsWith('--')) element.style.setProperty(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces the children. If one with a data-key had the focus, its successor gets it. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (key) [...element.querySelectorAll('[data-key]')].find((other) => other.dataset.key === key)?.focus();
  return element;
}

export const name = (text) => h('span', { class: 'name', title: text }, text);

/** Offers texts in a labelled select, which is hidden while there are none. */
export function offer(select, texts, prompt) {
  fill(select, prompt && h('option', { value: '' }, prompt), texts.map((text) => h('option', { value: text }, text)));
  select.parentElement.hidden = texts.length === 0;
}
