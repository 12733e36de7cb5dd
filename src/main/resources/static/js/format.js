const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function figure(number) {
  if (number === undefined) return '–';
  if (number >= 1e15) return number.toExponential(2);
  return (number < 100 ? SMALL : WHOLE).format(number);
}

export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
export const span = (min, max) => (min === max ? figure(min) : `${figure(min)}–${figure(max)}`);
export const moment = (instant) => new Date(instant).toLocaleString();
export const timeOfDay = (instant) => new Date(instant).toLocaleTimeString();
export const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** In the largest unit of which there are at least two. */
export function duration(seconds) {
  if (seconds === undefined) return '–';
  const units = [
    [86_400, 'days'],
    [3600, 'h'],
    [60, 'min'],
  ];
  const [size, unit] = units.find(([length]) => seconds >= 2 * length) ?? [1, 's'];
  return `${WHOLE.format(seconds / size)} ${unit}`;
}

/** A code of the API as a heading: `uneven-load` is "Uneven load". */
export const words = (code) => code[0].toUpperCase() + code.slice(1).replaceAll('-', ' ');

/** Ascending numbers in short: "0–3, 7". */
export function runs(numbers) {
  const found = [];
  for (const number of numbers) {
    if (found.at(-1)?.to === number - 1) found.at(-1).to = number;
    else found.push({ from: number, to: number });
  }
  return found.map(({ from, to }) => (from === to ? from : `${from}–${to}`)).join(', ');
}
