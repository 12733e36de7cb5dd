// Numbers and names as people read them.

const plain = new Intl.NumberFormat('en', { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: 'morePrecision' });

export const figure = (number) => plain.format(number);

export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A, B, … Z, AA, AB, … */
export const letters = (index) => (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

const HUES = [265, 60, 165, 350, 215, 115, 310, 25];

export const hue = (index) => HUES[index % HUES.length];
