import {clamp} from '../viewport/vectors.js';

import {div, el, onNew} from './dom.js';
import {icon} from './icons.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./icons.js').IconName} IconName */

/** @type {(attributes: Attributes, ...children: Child[]) => HTMLButtonElement} */
export const button = (attributes, ...children) =>
    el('button', {type: 'button', ...attributes}, ...children);

/** @type {(name: IconName, label: string, attributes?: Attributes) => HTMLButtonElement} */
export const iconButton = (name, label, attributes) =>
    button({class: 'tool', 'aria-label': label, title: label, ...attributes}, icon(name));

/**
 * @param {HTMLElement} element A button whose icon and label depend on the state.
 * @returns {(name: IconName, label: string) => void}
 */
export function changingFace(element) {
  return onNew((name, label) => {
    element.replaceChildren(icon(name));
    element.setAttribute('aria-label', label);
    element.title = label;
  });
}

/**
 * A sheet that `opener` drops down. A click on anything of the class `item` closes it.
 * @param {HTMLButtonElement} opener Must have an id.
 * @param {Child[]} children
 * @returns {HTMLElement} Belongs just after the opener.
 */
export function dropDown(opener, ...children) {
  const MARGIN = 6;
  const place = () => {
    const box = opener.getBoundingClientRect();
    const left = clamp(box.left, MARGIN, innerWidth - sheet.offsetWidth - MARGIN);
    const [above, below] = [box.top, innerHeight - box.bottom].map(room => room - 2 * MARGIN);
    const rises = sheet.scrollHeight > below && above > below;
    const top =
        rises ? box.top - MARGIN - Math.min(sheet.scrollHeight, above) : box.bottom + MARGIN;
    Object.assign(
        sheet.style, {left: `${left}px`, top: `${top}px`, maxHeight: `${rises ? above : below}px`});
  };
  const sheet = el('div', {id: `${opener.id}-menu`, class: 'menu', popover: true}, ...children);
  // Before the item acts, since a dialog that it opens would close the sheet too.
  sheet.addEventListener('click', ({target}) => {
    if (target instanceof Element && target.closest('.item')) opener.click();
  }, true);
  // It can be measured only once it is open, and again whenever its content changes.
  new ResizeObserver(() => requestAnimationFrame(place)).observe(sheet);
  sheet.addEventListener('beforetoggle', () => {
    place();
    requestAnimationFrame(place);
  });
  opener.setAttribute('popovertarget', sheet.id);
  return sheet;
}

/**
 * @param {string} title
 * @param {HTMLButtonElement} close
 * @param {Child[]} children Go between the two.
 */
export function titleBar(title, close, ...children) {
  return div('title-bar', el('h2', {}, title), ...children, close);
}

/**
 * Adds a modal dialog to the page.
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(id, title, ...children) {
  const close = iconButton('close', 'Close', {onclick: () => element.close()});
  /** @type {HTMLDialogElement} */
  const element = el('dialog', {id, 'aria-label': title}, titleBar(title, close), ...children);
  document.body.append(element);
  return element;
}
