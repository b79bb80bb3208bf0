import {button, changingFace, dropDown} from '../buttons.js';
import {choice} from '../controls/inputs.js';
import {div, el, keyedList, setPressed, setText, span} from '../dom.js';
import {icon} from '../icons.js';
import {gradient, hexOf, paletteOf} from '../model/colors.js';
import {nameOfData} from '../model/fields.js';

import {LAYER_TYPES, startingKeys} from './types.js';

/** @typedef {import('../icons.js').IconName} IconName */
/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../model/store.js').Store} Store */

/** @type {Record<import('../../protocol').Completeness, string>} */
const MEANINGS = {
  waiting: 'Nothing is drawn yet, or what it showed before its last change',
  approximate: 'Drawn from coarser or approximate data',
  partial: 'Only some of its blocks are drawn so far',
  incomplete: 'Its shape is drawn, and some of its values are yet to come',
  full: '',
};

/** @param {Layer} layer */
function swatchOf(layer) {
  const color = layer.get('color');
  if (layer.colored) return gradient(paletteOf(layer).stops);
  return color && color !== 'rank' && !color.field ? hexOf(color) : '';
}

/** @param {Layer} layer */
function summaryOf(layer) {
  const {colored, data, store} = layer;
  const colorTitle = layer.get('color') === 'rank' ? 'rank' : layer.titleOf(colored);
  return [
    store.state.data.length > 1 ? nameOfData(data.spec) : '',
    LAYER_TYPES[layer.type].describe(layer),
    colored && colored.field === layer.get('field') ? '' : colorTitle,
  ].filter(Boolean)
      .join(' · ');
}

/** @param {Layer} layer */
function layerItem(layer) {
  const {id, store} = layer;
  const {label} = LAYER_TYPES[layer.type];
  const [summary, status, swatch] = [span('summary'), span('status'), span('swatch')];
  const name = button(
      {id: `select-${id}`, class: 'name', onclick: () => store.select(id)},
      icon(/** @type {IconName} */ (layer.type)), span('type', label), summary, status, swatch);
  const eye = button({
    id: `visible-${id}`,
    class: 'tool',
    onclick: () => layer.set({visible: layer.visible ? false : null})
  });
  const eyeFace = changingFace(eye);
  const element = el('li', {class: 'layer', 'data-layer': id, 'data-type': layer.type}, name, eye);
  return {
    element,
    show() {
      const completeness = layer.visible ? layer.report.completeness : 'full';
      setPressed(name, store.selected !== undefined && store.selected.id === id);
      setText(summary, summary.title = summaryOf(layer));
      setText(status, completeness);
      status.title = MEANINGS[completeness];
      status.hidden = completeness === 'full';
      swatch.style.background = swatchOf(layer);
      element.classList.toggle('invisible', !layer.visible);
      eyeFace(
          layer.visible ? 'eye' : 'eyeShut',
          `${layer.visible ? 'Hide' : 'Show'} the ${label.toLowerCase()}`);
      eye.disabled = !store.mayEdit;
    },
  };
}

/** @param {Store} store */
export function layerList(store) {
  const list = el('ul', {id: 'layers', 'aria-label': 'Layers'});
  // A layer whose type is settled late gets a new item.
  const show = keyedList(
      list,
      (/** @type {string} */ key) =>
          layerItem(/** @type {Layer} */ (store.layer(parseInt(key, 10)))));
  store.watch(() => show(store.layers.map(layer => `${layer.id} ${layer.type}`)));
  return list;
}

/** @param {Store} store */
export function addMenu(store) {
  /** @type {number|null} */
  let picked = null;
  const source = () => {
    if (picked !== null && picked < store.state.data.length) return picked;
    return (store.selected && store.selected.report.data) || 0;
  };
  const opener = button({id: 'add', class: 'primary small'}, icon('add'), 'Add layer');
  const sources =
      choice(() => store.state.data.map(({spec}, value) => ({value, label: nameOfData(spec)})))(
          {
            id: 'add-data',
            label: 'Data of the new layer',
            change(index) {
              picked = index;
              store.changed();
            },
          },
          store);
  const items = Object.entries(LAYER_TYPES).map(([type, {label, hint, suits}]) => {
    const onclick = async () => store.add(await startingKeys(type, source(), store));
    const element = button(
        {id: `add-${type}`, class: 'item', onclick}, icon(/** @type {IconName} */ (type)),
        div('stack tight', label, span('quiet', hint)));
    return {element, suits};
  });
  store.watch(() => {
    const {data, times} = store.state;
    const index = source();
    opener.hidden = !store.welcome.may_edit;
    opener.disabled = !store.mayEdit || data.length === 0;
    sources.element.hidden = data.length < 2;
    sources.show(index);
    for (const {element, suits} of items)
      element.hidden = !data[index] || !suits(data[index], times);
  });
  return [opener, dropDown(opener, sources.element, ...items.map(item => item.element))];
}
