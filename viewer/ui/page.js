import {iconButton} from './buttons.js';
import {div, el, part, setPressed, setText, span} from './dom.js';
import {planeGrips} from './layers/plane.js';
import {seedGrips} from './layers/seeds.js';
import {nameOfData} from './model/fields.js';
import {counted} from './numbers.js';
import {buildPanel} from './panel.js';
import {bindShortcuts} from './shortcuts.js';
import {cameraButtons} from './tools/camera_bar.js';
import {showHandles} from './tools/handles.js';
import {peopleMenu} from './tools/people.js';
import {Plot} from './tools/plot.js';
import {buildReading} from './tools/reading.js';
import {saveMenu} from './tools/save.js';
import {buildStatistics} from './tools/statistics.js';
import {buildTimeBar} from './tools/time_bar.js';
import {driveButton} from './tools/wall.js';

/** @typedef {import('./model/store.js').Store} Store */

/** @param {Store} store */
function heading(store) {
  const [name, size] = [el('h1', {}, 'weft'), span('quiet')];
  store.watch(() => {
    const {data} = store.state;
    if (data.length === 0) return;
    const cells = data.reduce((sum, one) => sum + one.cells, 0);
    setText(name, data.map(({spec}) => nameOfData(spec)).join(', '));
    setText(size, `${counted(cells, 'cell')} · ${counted(store.welcome.ranks, 'rank')}`);
    document.title = `${name.textContent} – weft`;
  });
  return div('heading', name, size);
}

/** @param {Store} store */
function historyButtons(store) {
  const {history} = store;
  const undo = iconButton('undo', 'Undo', {id: 'undo', onclick: () => history.undo()});
  const redo = iconButton('redo', 'Redo', {id: 'redo', onclick: () => history.redo()});
  addEventListener('pointerdown', () => history.beginGesture(), true);
  addEventListener('keydown', ({repeat}) => repeat || history.beginGesture(), true);
  store.watch(() => {
    undo.hidden = redo.hidden = !store.welcome.may_edit;
    undo.disabled = !store.mayEdit || history.past.length === 0;
    redo.disabled = !store.mayEdit || history.future.length === 0;
  });
  return {undo, redo};
}

/** @param {Store} store */
function layerGrips({selected: layer, mayEdit}) {
  return layer && layer.visible && mayEdit ? [...planeGrips(layer), ...seedGrips(layer)] : [];
}

/** @param {Store} store */
function handlesButton(store) {
  const element = iconButton('handles', 'Handles of the selected layer', {id: 'handles-toggle'});
  element.addEventListener('click', () => {
    store.handlesShown = !store.handlesShown;
    store.changed();
  });
  store.watch(() => {
    element.hidden = !store.welcome.may_edit;
    element.disabled = layerGrips(store).length === 0;
    setPressed(element, store.handlesShown && !element.disabled);
  });
  return element;
}

/**
 * Builds all that surrounds the picture.
 * @param {Store} store
 */
export function buildPage(store) {
  const panel = buildPanel(store);
  const {undo, redo} = historyButtons(store);
  const {views, fit, orthographic} = cameraButtons(store);
  const {previous, play, next} = buildTimeBar(store);
  const handles = handlesButton(store);
  const drive = driveButton(store);
  const plot = new Plot(store);
  const statistics = buildStatistics(store);
  const help = iconButton('help', 'Mouse and keys', {id: 'help'});
  const readingGrips = buildReading(store);
  showHandles(
      store,
      () => [...store.handlesShown ? layerGrips(store) : [], ...plot.grips(), ...readingGrips()]);

  part('toolbar').append(
      div('group start', panel, heading(store), undo, redo),
      div('group middle', fit, ...views, orthographic, span('rule'), handles, plot.toggle),
      div('group end', drive, statistics, ...peopleMenu(store), ...saveMenu(store), help));

  bindShortcuts(
      [
        {label: 'Fit all in view', buttons: {F: fit}},
        {
          label: 'Standard views',
          shown: '1 to 7',
          buttons: Object.fromEntries(views.map((view, i) => [i + 1, view]))
        },
        {label: 'Orthographic', buttons: {O: orthographic}},
        {label: 'Handles', buttons: {H: handles}},
        {label: 'Plot along a line', buttons: {P: plot.toggle}},
        ...drive.hidden ? [] : [{label: 'Drive the wall', buttons: {W: drive}}],
        {label: 'Statistics', buttons: {S: statistics}},
        {label: 'Play or pause', buttons: {Space: play}},
        {label: 'Previous, next time', shown: ', and .', buttons: {',': previous, '.': next}},
        {label: 'Undo your edit', buttons: {'Ctrl+Z': undo}},
        {label: 'Redo', buttons: {'Ctrl+Shift+Z': redo}},
        {label: 'Panel', buttons: {'[': panel}},
        {label: 'This sheet', buttons: {'?': help}},
      ],
      help);
}
