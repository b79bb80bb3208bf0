import {iconButton} from '../buttons.js';
import {form, section} from '../controls/form.js';
import {div, el, keyedList} from '../dom.js';

import {COLOR_ROWS} from './color_rows.js';
import {DATA_ROWS} from './rows.js';
import {LAYER_TYPES} from './types.js';

/** @typedef {import('../model/layer.js').Layer} Layer */

/** @param {Layer} layer */
function sheet(layer) {
  const {store} = layer;
  const {label, shape, style, placement = []} = LAYER_TYPES[layer.type];
  const forms = [shape, COLOR_ROWS, style, [...DATA_ROWS, ...placement]].map(
      rows => form(rows, layer, 'layer'));
  const [shapeForm, colorForm, styleForm, dataForm] = forms.map(one => one.element);
  const element =
      el('fieldset', {'aria-label': `The selected ${label.toLowerCase()}`},
         div('title-bar', el('h2', {}, label),
             iconButton(
                 'copy', 'Duplicate the layer',
                 {id: 'duplicate', onclick: () => store.add(layer.asked)}),
             iconButton(
                 'remove', 'Remove the layer', {id: 'remove', onclick: () => store.remove(layer)})),
         shapeForm, section('Colour', colorForm), section('Style', styleForm),
         section('Data and placement', dataForm, false));
  return {
    element,
    show() {
      element.disabled = !store.mayEdit;
      for (const one of forms) one.show();
    },
  };
}

/**
 * The controls of the selected layer. They are built once, and then only updated.
 * @param {import('../model/store.js').Store} store
 */
export function inspector(store) {
  const element = el('div', {id: 'inspector'});
  const show = keyedList(element, () => {
    element.scrollTop = 0;
    return sheet(/** @type {Layer} */ (store.selected));
  });
  store.watch(() => {
    const layer = store.selected;
    show(layer ? [`${layer.id} ${layer.type} ${layer.report.data}`] : []);
  });
  return element;
}
