import {button} from '../buttons.js';
import {div, el, onNew} from '../dom.js';
import {icon} from '../icons.js';

/** @typedef {import('../types').Target} Target */
/** @typedef {import('../types').Widget} Widget */
/**
 * @template T
 * @typedef {import('../types').Row<T>} Row
 */

/**
 * The button at the end of a row. It says "auto" while the server chooses the value, and then
 * fixes it; once a value is set, it leads back to the default.
 * @param {import('../types').Binding} binding
 * @param {boolean} automatic
 */
function defaultButton({id, label, change}, automatic) {
  const element = button({id: `${id}-default`, class: 'default'});
  /** @type {unknown} */
  let next = null;
  element.addEventListener('click', () => change(next));
  const face = onNew((/** @type {boolean} */ isSet) => {
    const title = !isSet ? `${label} is automatic: fix it as it is` :
        automatic ? `${label}: back to automatic` :
                    `${label}: back to the default`;
    element.replaceChildren(isSet ? icon('reset') : 'auto');
    element.title = title;
    element.setAttribute('aria-label', title);
    element.hidden = !isSet && !automatic;
  });
  return {
    element,
    /** @type {(isSet: boolean, value: unknown) => void} */
    show(isSet, value) {
      face(isSet);
      next = isSet ? null : value;
      element.disabled = next === undefined;
    },
  };
}

/**
 * @template {Target} T
 * @param {Row<T>} row
 * @param {T} target
 * @param {string} prefix
 * @returns {Widget}
 */
function formRow(row, target, prefix) {
  /** @type {import('../types').Binding} */
  const binding = {
    id: `${prefix}-${row.key}`,
    label: row.label,
    change: value => target.set(row.write ? row.write(value, target) : {[row.key]: value}),
  };
  const widget = row.control(binding, target);
  const reset = row.required ? null : defaultButton(binding, !('usual' in row));
  const label = el('label', {for: binding.id, title: row.hint
  }, row.label);
  const element = div(row.wide ? 'row wide' : 'row', label, div('control', widget.element));
  if (reset) element.append(reset.element);
  return {
    element,
    show() {
      element.hidden = row.when ? !row.when(target) : false;
      if (element.hidden) return;
      const given = row.read ? row.read(target) : target.get(row.key);
      const value = given === undefined ? row.usual : given;
      widget.show(value);
      if (reset) reset.show(target.isSet(row.key) && value !== row.usual, value);
    },
  };
}

/**
 * The controls of a table of rows. Their ids are `prefix-key`.
 * @template {Target} T
 * @param {Row<T>[]} rows
 * @param {T} target
 * @param {string} prefix
 * @returns {Widget}
 */
export function form(rows, target, prefix) {
  const widgets = rows.map(row => formRow(row, target, prefix));
  return {
    element: div('form', ...widgets.map(widget => widget.element)),
    show: () => widgets.forEach(widget => widget.show()),
  };
}

/**
 * A target for the keys of an object that is changed as a whole.
 * @param {() => import('../types').Keys} read
 * @param {(keys: import('../types').Keys) => void} write
 * @returns {Target}
 */
export function objectTarget(read, write) {
  return {
    get: key => read()[key],
    isSet: key => key in read(),
    set: change => write({...read(), ...change})
  };
}

/**
 * Which sections are folded stays the same from layer to layer.
 * @type {Map<string, boolean>}
 */
const unfolded = new Map();

/**
 * @param {string} title
 * @param {HTMLElement} content
 * @param {boolean} open At first.
 */
export function section(title, content, open = true) {
  const attributes = {class: 'section', open: unfolded.has(title) ? unfolded.get(title) : open};
  const element = el('details', attributes, el('summary', {}, icon('chevron'), title), content);
  element.addEventListener('toggle', () => unfolded.set(title, element.open));
  return element;
}

/**
 * Shows names and values as text.
 * @param {string} id
 * @returns {{element: HTMLElement, show: (facts: string[][]) => void}}
 */
export function factList(id) {
  const element = el('dl', {id, class: 'facts'});
  const show = onNew((/** @type {string[][]} */ facts) => {
    element.replaceChildren(
        ...facts.flatMap(([name, value]) => [el('dt', {title: name}, name), el('dd', {}, value)]));
  });
  return {element, show};
}
