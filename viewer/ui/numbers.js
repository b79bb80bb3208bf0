/**
 * As people write numbers. Digits before the point are never rounded away.
 * @param {number} value
 * @param {number} digits
 */
export function formatNumber(value, digits = 4) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) {
    return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/**
 * Gives up digits, down to two, rather than have a narrow box cut off the exponent.
 * @param {number} value
 * @param {number} room In characters.
 */
export function formatWithin(value, room) {
  const texts = [4, 3].map(digits => formatNumber(value, digits));
  return texts.find(text => text.length <= room) || formatNumber(value, 2);
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
    `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Drops the digits that mean nothing in a value dragged across `extent`.
 * @param {number} value
 * @param {number} extent
 */
export function tidy(value, extent) {
  if (!(extent > 0)) return value;
  const unit = 10 ** Math.floor(Math.log10(extent / 2000));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

/**
 * @param {number[]} range
 * @param {boolean} log Ignored unless the range is positive.
 * @returns {import('./types').Scale}
 */
export function scaleOver([low, high], log = false) {
  const [into, back] = log && low > 0 ? [Math.log, Math.exp] : [Number, Number];
  const extent = into(high) - into(low);
  return {
    low,
    high,
    position: value => extent > 0 ? (into(value) - into(low)) / extent : 0.5,
    value: position => back(into(low) + position * extent),
  };
}

/**
 * The lowest and highest of any number of values.
 * @param {number[]} values
 */
export function rangeOf(values) {
  return values.reduce(
      ([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/**
 * Round values within a range, about `count` of them.
 * @param {number[]} range
 * @param {number} count
 */
export function ticks([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find(factor => factor * power * 1.4 >= rough) || 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({length}, (_, i) => tidy((first + i) * step, step));
}

/** @param {number} share */
export const percent = share => `${(100 * share).toFixed(2)}%`;
