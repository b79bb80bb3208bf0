import {segments} from '../controls/inputs.js';
import {opacityCurve} from '../controls/values.js';
import {span} from '../dom.js';
import {heldLook} from '../model/colors.js';
import {defaultsFor} from '../model/edits.js';
import {hasFields, isSolid} from '../model/fields.js';

import {SUBJECT_ROWS} from './color_rows.js';
import {positive, SHADE, share} from './rows.js';

/** @typedef {import('../types').Row<import('../model/layer.js').Layer>} Row */

/** @type {(key: string, label: string) => Row} For a key that can only be removed here. */
const fromFile = (key, label) => ({
  key,
  label,
  control: () => ({element: span('quiet', 'From the scene file'), show() {}}),
  usual: null,
  when: layer => layer.isSet(key),
});

/** @type {import('../types').LayerType} */
export const VOLUME = {
  label: 'Volume',
  hint: 'A field seen through, by its opacities',
  suits: data => hasFields(data) && isSolid(data),
  describe: layer => layer.titleOf(layer.subject),
  shape: [
    ...SUBJECT_ROWS,
    {
      key: 'mode',
      label: 'Mode',
      control: segments({blend: 'Blend', maximum: 'Maximum'}),
      usual: 'blend',
      required: true
    },
    {
      key: 'opacity',
      label: 'Opacity',
      control: opacityCurve,
      wide: true,
      when: layer => !layer.isSet('regions'),
      write(opacity, layer) {
        if (!opacity) return defaultsFor(['opacity', 'range', 'unit_distance', 'step', 'shade']);
        return layer.isSet('opacity') ? {opacity} : {...heldLook(layer), opacity};
      },
    },
    {
      key: 'opacity_scale',
      label: 'Density',
      hint: 'A factor on the opacity',
      control: share,
      usual: 1
    },
    fromFile('regions', 'Regions'),
    fromFile('gradient_opacity', 'Gradient'),
  ],
  style: [
    SHADE,
    {key: 'step', label: 'Step', hint: 'The distance between samples', control: positive},
    {
      key: 'unit_distance',
      label: 'Unit length',
      hint: 'The distance over which an opacity holds',
      control: positive
    },
  ],
};
