// The rows that several types of layer share.

import {choice, color, number, segments, slider, toggle, vector} from '../controls/inputs.js';
import {namePicker} from '../controls/names.js';
import {defaultsFor} from '../model/edits.js';
import {nameOfData} from '../model/fields.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').Row<Layer>} Row */

/** @type {(layer: Layer) => string} */
const drawnAs = layer => layer.asked.representation || 'surface';

/** @type {(layer: Layer) => boolean} */
const hasEdges = layer => drawnAs(layer) === 'surface' && Boolean(layer.asked.edges);

const pixels = slider([0.5, 16], {log: true, least: 0.1, most: 64});

export const positive = number({least: Number.MIN_VALUE, blank: 'automatic'});
export const share = slider([0, 1], {least: 0, most: 1});

/** @type {Row} */
export const OPACITY = {
  key: 'opacity',
  label: 'Opacity',
  control: share,
  usual: 1
};
/** @type {Row} */
export const SHADE = {
  key: 'shade',
  label: 'Lighting',
  control: toggle
};
/** @type {Row} */
export const LINE_WIDTH = {
  key: 'line_width',
  label: 'Line width',
  control: pixels,
  usual: 1.5
};
/** @type {Row} */
export const POINT_SIZE = {
  key: 'point_size',
  label: 'Point size',
  control: pixels,
  usual: 4
};
/** @type {Row} */
export const INVERT = {
  key: 'invert',
  label: 'Other part',
  control: toggle,
  required: true
};

/** @type {Row[]} */
export const SURFACE_STYLE = [
  OPACITY,
  {
    key: 'representation',
    label: 'Draw as',
    control: segments({surface: 'Surface', wireframe: 'Wire', points: 'Points'}),
    required: true,
    read: drawnAs,
  },
  {
    key: 'edges',
    label: 'Cell edges',
    control: toggle,
    required: true,
    when: layer => drawnAs(layer) === 'surface'
  },
  {
    key: 'edge_color',
    label: 'Edge colour',
    control: color,
    usual: [0.1, 0.1, 0.12],
    when: hasEdges
  },
  {
    ...LINE_WIDTH,
    when: layer => hasEdges(layer) || drawnAs(layer) === 'wireframe' ||
        (layer.data.kind === 'mesh' && layer.type !== 'surface')
  },
  {...POINT_SIZE, when: layer => drawnAs(layer) === 'points' || layer.isSet('zones')},
  SHADE,
  {
    key: 'interpolate',
    label: 'Smooth',
    hint: 'Interpolate a cell field, in place of one colour in each cell',
    control: toggle,
    read: layer => 'interpolate' in layer.asked ? layer.asked.interpolate :
                                                  ['isosurface', 'glyphs'].includes(layer.type),
    when: layer =>
        layer.colored !== null && layer.data.fields.some(field => field.association === 'cell'),
  },
];

/** @type {Row} */
export const PATCHES = {
  key: 'patches',
  label: 'Patches',
  control: namePicker(layer => layer.data.patches, 'All patches'),
  wide: true,
  usual: null,
  when: layer => layer.data.patches.length > 0,
};

/** @type {(key: 'translate'|'rotate'|'scale', label: string, hint: string) => Row} */
const transformRow = (key, label, hint) => ({
  key,
  label,
  hint,
  control: vector,
  required: true,
  read: layer => layer.placement.steps()[key],
  write: (value, layer) => ({transform: {...layer.placement.steps(), [key]: value}}),
});

/** The keys that name parts, fields or places of the data, and so mean nothing in other data. */
const OF_THE_DATA = [
  'between',
  'color',
  'colormap',
  'component',
  'emitters',
  'field',
  'gradient_opacity',
  'log',
  'origin',
  'patches',
  'range',
  'regions',
  'seeds',
  'step',
  'unit_distance',
  'values',
  'zones',
];

/** @type {Row[]} */
export const DATA_ROWS = [
  {
    key: 'data',
    label: 'Data',
    control: choice(
        layer => layer.store.state.data.map(({spec}) => ({value: spec, label: nameOfData(spec)}))),
    required: true,
    when: layer => layer.store.state.data.length > 1,
    read: layer => layer.data.spec,
    write(data, layer) {
      const stale = [...OF_THE_DATA, ...layer.type === 'volume' ? ['opacity'] : []];
      return {...defaultsFor(stale), data};
    },
  },
  {
    key: 'zones',
    label: 'Zones',
    control: namePicker(layer => layer.data.zones, 'All cells'),
    wide: true,
    usual: null,
    when: layer => layer.data.zones.length > 0,
  },
  transformRow('scale', 'Scale', 'A negative factor mirrors'),
  transformRow('rotate', 'Rotate', 'Degrees about x, then y, then z'),
  transformRow('translate', 'Move', 'After scaling and rotating'),
];
