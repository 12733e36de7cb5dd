// lit-html, from its WebJar. Whatever a template is given becomes text or a property, never markup.
export { html, nothing, render, svg } from '../webjars/lit-html/lit-html.js';
export { keyed } from '../webjars/lit-html/directives/keyed.js';
export { live } from '../webjars/lit-html/directives/live.js';
export { repeat } from '../webjars/lit-html/directives/repeat.js';
