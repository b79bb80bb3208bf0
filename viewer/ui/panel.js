import {button, iconButton} from './buttons.js';
import {div, el, part, setPressed, span} from './dom.js';
import {inspector} from './layers/inspector.js';
import {addMenu, layerList} from './layers/list.js';
import {scenePanel} from './scene_panel.js';

/**
 * Fills the panel beside the picture.
 * @param {import('./model/store.js').Store} store
 * @returns {HTMLButtonElement} Folds it away.
 */
export function buildPanel(store) {
  const panel = part('panel');
  const empty = span('quiet empty', 'There are no layers.');
  const pages = [
    div('page layers', layerList(store), empty, inspector(store)), div('page', ...scenePanel(store))
  ];
  const tabs = ['Layers', 'Scene'].map(
      (name, index) => button(
          {id: `tab-${name.toLowerCase()}`, class: 'tab', onclick: () => turnTo(index)}, name));
  /** @param {number} index */
  function turnTo(index) {
    tabs.forEach((tab, i) => setPressed(tab, i === index));
    pages.forEach((page, i) => page.hidden = i !== index);
  }
  const [add, menu] = addMenu(store);
  add.addEventListener('click', () => turnTo(0));
  const title = 'This link can move its own camera, and cannot edit the scene';
  const viewOnly = el('span', {id: 'view-only', class: 'chip', title}, 'View only');
  panel.append(div('tabs', ...tabs, span('grow'), viewOnly, add, menu), ...pages);
  turnTo(0);
  store.watch(() => {
    viewOnly.hidden = store.welcome.may_edit;
    empty.hidden = store.state.layers.length > 0 || !store.state.finished;
  });

  const toggle =
      iconButton('panel', 'Show or hide the panel', {id: 'panel-toggle', 'aria-controls': 'panel'});
  /** @param {boolean} shown */
  const show = shown => {
    panel.hidden = !shown;
    toggle.setAttribute('aria-expanded', String(shown));
  };
  toggle.addEventListener('click', () => show(panel.hidden));
  show(innerWidth > 720);
  return toggle;
}
