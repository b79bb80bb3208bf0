/**
 * @typedef {Record<string, string|number|boolean|undefined|((event: any) => unknown)>} Attributes
 */
/** @typedef {Node|string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Functions listen to the event named after "on".
 * @param {Child[]} children Strings become text, never markup.
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice(2), value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
    filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** For a drawing whose coordinates run from 0 to 1, at any size. */
export const UNIT_SQUARE = {
  viewBox: '0 0 1 1',
  preserveAspectRatio: 'none'
};

/** @type {(classes: string, ...children: Child[]) => HTMLDivElement} */
export const div = (classes, ...children) => el('div', {class: classes}, ...children);

/** @type {(classes: string, ...children: Child[]) => HTMLSpanElement} */
export const span = (classes, ...children) => el('span', {class: classes}, ...children);

/** @param {string} id Of an element in index.html. */
export const part = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(button: Element, pressed: boolean) => void} */
export const setPressed = (button, pressed) => button.setAttribute('aria-pressed', String(pressed));

/**
 * Leaves equal text alone, so that it stays selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Wraps `action` so that it is skipped when its arguments equal the last ones.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => void} action
 * @returns {(...values: Arguments) => void}
 */
export function onNew(action) {
  let last = '';
  return (...values) => {
    const next = JSON.stringify(values);
    if (next === last) return;
    last = next;
    action(...values);
  };
}

/**
 * Keeps one child of `parent` for each key. Children that stay are not moved, so they keep the
 * focus.
 * @template Key
 * @param {HTMLElement} parent
 * @param {(key: Key) => import('./types').Widget} make
 * @returns {(keys: Key[]) => void} Shows the children for these keys.
 */
export function keyedList(parent, make) {
  /** @type {Map<Key, import('./types').Widget>} */
  const widgets = new Map();
  return keys => {
    for (const [key, widget] of widgets) {
      if (keys.includes(key)) continue;
      widgets.delete(key);
      widget.element.remove();
    }
    keys.forEach((key, index) => {
      const widget = widgets.get(key) || make(key);
      widgets.set(key, widget);
      const present = parent.children[index] || null;
      if (present !== widget.element) parent.insertBefore(widget.element, present);
      widget.show();
    });
  };
}

/** @type {(list: unknown[]) => number[]} */
export const indices = list => [...list.keys()];

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  el('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
