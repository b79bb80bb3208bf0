// The plain controls. Each function makes a Control for a row of a form.

import {clamp} from '../../viewport/vectors.js';
import {button} from '../buttons.js';
import {div, el, onNew, setPressed} from '../dom.js';
import {hexOf, rgbOf} from '../model/colors.js';
import {formatNumber, formatWithin, scaleOver, tidy} from '../numbers.js';

/** @typedef {import('../types').Binding} Binding */
/** @typedef {import('../types').Option} Option */
/** @typedef {import('../types').Widget} Widget */
/** @typedef {(binding: Binding) => Widget} PlainControl */
/**
 * @template T
 * @typedef {import('../types').Control<T>} Control
 */

/** The characters that fit a box which shares its row. */
const NARROW = 7;

/**
 * A number is committed by Enter or by leaving the box, and nudged by the arrow keys. It shows all
 * its digits while it has the focus.
 * @param {{least?: number, most?: number, whole?: boolean, blank?: string, room?: number}} limits
 *     With `blank`, which is then shown, an empty box gives null.
 * @returns {PlainControl}
 */
export const number = (limits = {}) => ({id, label, change}) => {
  const {least = -Infinity, most = Infinity, whole = false, blank, room = Infinity} = limits;
  const element = el('input', {
    id,
    class: 'number',
    'aria-label': label,
    placeholder: blank,
    autocomplete: 'off',
    spellcheck: 'false'
  });
  /** @type {number|null|undefined} */
  let shown;
  let typing = false;
  const typed = () => element.value.trim() ? Number(element.value.replace('−', '-')) : NaN;
  const restore = () => {
    typing = false;
    element.removeAttribute('aria-invalid');
    const hasFocus = element === document.activeElement;
    let text = '';
    if (typeof shown === 'number')
      text = hasFocus ? formatNumber(shown, 10) : formatWithin(shown, room);
    if (element.value !== text) element.value = text;
  };
  /** @param {number} value */
  const commit = value => {
    if (Number.isFinite(value)) {
      change(shown = clamp(whole ? Math.round(value) : value, least, most));
    } else if (blank && !element.value.trim()) {
      change(shown = null);
    }
    restore();
  };
  element.addEventListener('input', () => {
    typing = true;
    element.setAttribute('aria-invalid', String(element.value !== '' && !Number.isFinite(typed())));
  });
  element.addEventListener('change', () => typing && commit(typed()));
  element.addEventListener('focus', () => {
    restore();
    element.select();
  });
  element.addEventListener('blur', restore);
  element.addEventListener('keydown', event => {
    if (event.key === 'Escape') restore();
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    const value = typed() || 0;
    const step = Math.max(10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 1), whole ? 1 : 0);
    commit(tidy(value + (event.key === 'ArrowUp' ? step : -step), step));
  });
  return {
    element,
    show(value) {
      shown = value;
      if (!typing) restore();
    },
  };
};

/**
 * Several numbers side by side.
 * @param {string[]} names
 * @param {PlainControl} control
 * @returns {PlainControl}
 */
export const numbers = (names, control = number()) => ({id, label, change}) => {
  /** @type {(number|null)[]} */
  let values = [];
  const boxes = names.map((name, at) => control({
                            id: `${id}-${name}`,
                            label: `${label} ${name}`,
                            change: value => change(values.map((old, i) => i === at ? value : old)),
                          }));
  return {
    element: div('line', ...boxes.map(box => box.element)),
    show(latest) {
      values = latest || names.map(() => 0);
      boxes.forEach((box, i) => box.show(latest && latest[i]));
    },
  };
};

export const vector = numbers(['x', 'y', 'z'], number({room: NARROW}));

/**
 * A bare slider.
 * @param {Binding} binding
 * @param {number} steps Its values are the whole numbers from 0 to this.
 */
export function track({id, label, change}, steps) {
  const element = el('input', {id, type: 'range', min: 0, max: steps, 'aria-label': label});
  let held = false;
  element.addEventListener('input', () => change(element.valueAsNumber));
  element.addEventListener('pointerdown', () => held = true);
  for (const end of ['pointerup', 'pointercancel', 'blur'])
    element.addEventListener(end, () => held = false);
  return {
    element,
    /** @type {(step: number, text: string) => void} */
    show(step, text) {
      if (!held) element.valueAsNumber = step;
      element.setAttribute('aria-valuetext', text);
    },
  };
}

/**
 * A slider, and a box that takes values beyond its ends too.
 * @template T
 * @param {number[]|((target: T) => number[])} ends
 * @param {{log?: boolean, least?: number, most?: number, whole?: boolean}} options
 * @returns {Control<T>}
 */
export const slider = (ends, options = {}) => (binding, target) => {
  const STEPS = options.log ? 100 : 500;
  const scale = () => scaleOver(Array.isArray(ends) ? ends : ends(target), options.log);
  const box = number({...options, room: NARROW})(binding);
  /** @param {number} step */
  const slide = step => {
    const {low, high, value: valueAt} = scale();
    const value = valueAt(step / STEPS);
    binding.change(
        options.whole ? Math.round(value) : tidy(value, options.log ? 20 * value : high - low));
  };
  const bar =
      track({id: `${binding.id}-slider`, label: `${binding.label} slider`, change: slide}, STEPS);
  return {
    element: div('line slider', bar.element, box.element),
    show(value) {
      box.show(value);
      if (value !== undefined)
        bar.show(clamp(scale().position(value), 0, 1) * STEPS, formatNumber(value));
    },
  };
};

/** @type {PlainControl} */
export function toggle({id, label, change}) {
  const element = el('input', {id, type: 'checkbox', role: 'switch', 'aria-label': label});
  element.addEventListener('change', () => change(element.checked));
  return {element, show: value => element.checked = Boolean(value)};
}

/** @type {PlainControl} */
export function color({id, label, change}) {
  const element = el('input', {id, type: 'color', 'aria-label': label});
  element.addEventListener('input', () => change(rgbOf(element.value)));
  return {element, show: onNew(value => element.value = hexOf(value || '#cccccc'))};
}

/**
 * @template T
 * @param {Option[]|((target: T) => Option[])} offered
 * @returns {Control<T>}
 */
export const choice = offered => ({id, label, change}, target) => {
  const element = el('select', {id, 'aria-label': label});
  /** @type {Option[]} */
  let options = [];
  element.addEventListener('change', () => change(options[element.selectedIndex].value));
  const list = onNew((/** @type {Option[]} */ latest) => {
    options = latest;
    element.replaceChildren();
    /** @type {HTMLOptGroupElement|null} */
    let group = null;
    for (const option of options) {
      if (!option.group) {
        group = null;
      } else if (!group || group.label !== option.group) {
        group = element.appendChild(el('optgroup', {label: option.group}));
      }
      (group || element).append(el('option', {}, option.label));
    }
  });
  return {
    element,
    show(value) {
      list(Array.isArray(offered) ? offered : offered(target));
      const index =
          options.findIndex(option => JSON.stringify(option.value) === JSON.stringify(value));
      if (element.selectedIndex !== index) element.selectedIndex = index;
    },
  };
};

/**
 * A few choices, all in sight.
 * @param {Record<string, string>} labels By value.
 * @returns {PlainControl}
 */
export const segments = labels => ({id, label, change}) => {
  const values = Object.keys(labels);
  const buttons = values.map(
      value => button({id: `${id}-${value}`, onclick: () => change(value)}, labels[value]));
  return {
    element: el('div', {id, class: 'segments', role: 'group', 'aria-label': label}, ...buttons),
    show: value => buttons.forEach((one, i) => setPressed(one, values[i] === value)),
  };
};
