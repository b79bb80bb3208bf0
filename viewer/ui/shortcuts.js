import {dialog} from './buttons.js';
import {div, el} from './dom.js';

/**
 * @typedef {object} Shortcut
 * @property {string} label
 * @property {Record<string, HTMLElement>} buttons What each key presses.
 * @property {string} [shown] For the help, if not the keys themselves.
 */

const POINTER_HELP = [
  ['Drag', 'Turn'],
  ['Shift-drag, middle drag', 'Move'],
  ['Wheel, right drag', 'Zoom at the pointer'],
  ['Two fingers', 'Move and zoom'],
  ['Click', 'Read the values there'],
  ['Double click', 'Turn about that point'],
  ['Drag a handle', 'Move a plane, line or seeds'],
  ['Shift-drag a handle', 'Keep to an axis'],
  ['Arrow keys', 'Turn; with Shift, move'],
  ['+ and −', 'Zoom; with Alt, finely'],
];

const HISTOGRAM_HELP = [
  ['Drag', 'Move a point; with Shift, finely'],
  ['Click', 'Add an opacity or colour point'],
  ['Arrow keys, Delete', 'Nudge or remove the point'],
];

/** @param {KeyboardEvent} event */
function nameOf({key, ctrlKey, metaKey, shiftKey}) {
  const name = key === ' ' ? 'Space' : key.toUpperCase();
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

/** @param {KeyboardEvent} event */
function belongsToControl({target, key, ctrlKey, metaKey}) {
  if (!(target instanceof Element)) return false;
  // What these have taken is in the scene, and is undone there.
  if ((ctrlKey || metaKey) && target.matches('#panel :is(select, .number)')) return false;
  const typesText = 'input:not([type=range], [type=checkbox], [type=color]), select';
  return target.matches(typesText) || target.closest('dialog') !== null ||
      (key === ' ' && target.matches('button, summary, [type=checkbox], [type=color]'));
}

/** @type {(title: string, lines: string[][]) => HTMLElement} */
const helpList = (title, lines) =>
    el('section', {}, el('h3', {}, title),
       el('dl', {class: 'facts'},
          ...lines.flatMap(([keys, effect]) => [el('dt', {}, keys), el('dd', {}, effect)])));

/**
 * Makes keys press buttons, and `help` list them.
 * @param {Shortcut[]} shortcuts
 * @param {HTMLElement} help
 */
export function bindShortcuts(shortcuts, help) {
  const buttons = new Map(shortcuts.flatMap(shortcut => Object.entries(shortcut.buttons)));
  for (const [key, element] of buttons)
    element.setAttribute('aria-keyshortcuts', key.replace('Ctrl', 'Control'));
  addEventListener('keydown', event => {
    const element = buttons.get(nameOf(event));
    if (!element || event.defaultPrevented || event.altKey || belongsToControl(event)) return;
    event.preventDefault();
    element.click();
  });

  const keys = shortcuts.map(
      ({label, buttons: pressed, shown}) => [shown || Object.keys(pressed).join('  '), label]);
  const sheet = dialog(
      'help-dialog', 'Mouse and keys',
      div('columns',
          div('', helpList('In the picture', POINTER_HELP),
              helpList('Over a histogram', HISTOGRAM_HELP)),
          helpList('Anywhere', keys)));
  help.addEventListener('click', () => sheet.showModal());
}
