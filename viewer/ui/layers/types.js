// Each type of layer: what data it needs, how it starts, and its rows.

import {length, scaled, worldAxes} from '../../viewport/vectors.js';
import {number, segments, slider, toggle} from '../controls/inputs.js';
import {between, isovalues, opacityCurve} from '../controls/values.js';
import {span} from '../dom.js';
import {heldLook} from '../model/colors.js';
import {titleOf} from '../model/fields.js';
import {quantile} from '../model/histograms.js';
import {extentOf, gazeAt, mainAxis, Placement} from '../model/space.js';
import {counted, formatNumber} from '../numbers.js';

import {fieldRow, SUBJECT_COMPONENT} from './color_rows.js';
import {describePlane, hasPlane, PLANE_ROWS} from './plane.js';
import {INVERT, LINE_WIDTH, OPACITY, PATCHES, POINT_SIZE, SHADE, share, SURFACE_STYLE} from './rows.js';
import {emitterList, emittersOf, seedShape, seedsOf} from './seeds.js';

/** @typedef {import('../../protocol').DataState} Data */
/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').Keys} Keys */
/** @typedef {import('../types').Row<Layer>} Row */
/**
 * @typedef {object} Start What a new layer finds.
 * @property {Data} data
 * @property {Layer[]} siblings The layers of the same data.
 * @property {ReturnType<typeof gazeAt>} gaze
 */
/**
 * @typedef {object} LayerType
 * @property {string} label
 * @property {string} hint
 * @property {(data: Data, times: number[]) => boolean} suits
 * @property {(start: Start) => Keys|Promise<Keys>} [start]
 * @property {(layer: Layer) => string} describe
 * @property {Row[]} shape
 * @property {Row[]} style
 * @property {Row[]} [placement]
 */

/** @type {(data: Data) => boolean} */
const hasFields = data => data.fields.length > 0;
/** @type {(data: Data) => boolean} */
const hasVectors = data => data.fields.some(field => field.components === 3);
/** @type {(data: Data) => boolean} */
const hasFlow = data => data.kind !== 'mesh' && hasVectors(data);
/** @type {(data: Data) => boolean} */
const isSolid = data => data.kind !== 'mesh' && Math.min(...extentOf(data.bounds)) > 0;

/** @type {(layer: Layer) => string} */
const subjectTitle = layer =>
    layer.subject ? titleOf(layer.subject, layer.componentsOf(layer.subject.field)) : '';
/** @type {(layer: Layer) => string} */
const fieldName = layer => layer.get('field') || '';

/** @type {(layer: Layer) => boolean} */
const hasTubes = ({asked}) => asked.tubes || asked.radius > 0;
/** @type {(layer: Layer) => boolean} */
const hasRanks = ({store}) => store.welcome.ranks > 1;

/**
 * The broadest plane along the axes that no slice has taken.
 * @param {Start} start
 */
function freePlane({data, siblings, gaze}) {
  const extent = extentOf(data.bounds);
  const taken = siblings.filter(layer => layer.type === 'slice')
                    .map(layer => mainAxis(layer.get('normal') || worldAxes[2]));
  const axes = [2, 1, 0].sort(
      (a, b) => Number(taken.includes(a)) - Number(taken.includes(b)) || extent[a] - extent[b]);
  return {origin: gaze.focus, normal: worldAxes[axes[0]]};
}

/**
 * The top quarter of a field's values.
 * @param {Start} start
 */
async function upperPart({data, siblings: [sibling]}) {
  const {name: field} = data.fields.find(({components}) => components === 1) || data.fields[0];
  const histogram = sibling && await sibling.store.histograms.fetch(sibling, {field});
  if (!histogram) return {field};
  return {
    field,
    between: [Math.min(Number(quantile(histogram, 0.75).toPrecision(4)), histogram.range[1]), null]
  };
}

/** @param {Layer} layer */
function describeThreshold(layer) {
  const [low, high] =
      (layer.asked.between || [
        null, null
      ]).map((/** @type {number|null} */ end) => end === null ? '' : formatNumber(end));
  const title = subjectTitle(layer);
  const kept = low && high ? `${low} ≤ ${title} ≤ ${high}` :
      low ? `${title} ≥ ${low}` :
      high ? `${title} ≤ ${high}` :
             title;
  return layer.asked.invert ? `not ${kept}` : kept;
}

/** @param {Layer} layer */
function describeSurface(layer) {
  const names = [layer.get('patches') || [], layer.get('zones') || []].flat();
  return names.length > 2 ? `${names.length} parts` : names.join(', ');
}

const SUBJECT = [fieldRow(() => true), SUBJECT_COMPONENT];
const VECTORS = fieldRow(components => components === 3);
const count = number({least: 1, whole: true, blank: 'automatic'});
const positive = number({least: Number.MIN_VALUE, blank: 'automatic'});

/** @type {Row} */
const TIME_STEP = {
  key: 'step',
  label: 'Time step',
  control: positive
};

/** @type {Pick<LayerType, 'describe'|'shape'|'style'>} */
const FLOW_LINES = {
  describe: fieldName,
  shape: [
    VECTORS,
    {key: 'seeds', label: 'Seeds', control: seedShape, read: seedsOf, wide: true},
    {
      key: 'direction',
      label: 'Direction',
      control: segments({backward: 'Back', both: 'Both', forward: 'Ahead'})
    },
    {key: 'duration', label: 'Duration', control: positive},
    TIME_STEP,
  ],
  style: [
    {
      key: 'tubes',
      label: 'Tubes',
      control: toggle,
      required: true,
      read: hasTubes,
      write: tubes => ({tubes, radius: null}),
    },
    {
      key: 'radius',
      label: 'Radius',
      control: slider(
          layer => [1e-4, 1e-2].map(part => part * length(extentOf(layer.data.bounds))),
          {log: true, least: 0}),
      when: hasTubes,
      write: radius => ({radius, tubes: true}),
    },
    {...LINE_WIDTH, when: layer => !hasTubes(layer)},
    OPACITY,
  ],
};

/** @type {Record<string, LayerType>} */
export const LAYER_TYPES = {
  surface: {
    label: 'Surface',
    hint: 'The boundary, or chosen patches',
    suits: () => true,
    // An opaque boundary would hide all that is within.
    start: ({data, siblings}) =>
        isSolid(data) && siblings.some(layer => layer.visible) ? {opacity: 0.25} : {},
    describe: describeSurface,
    shape: [PATCHES],
    style: SURFACE_STYLE,
  },
  slice: {
    label: 'Slice',
    hint: 'A plane through the data',
    suits: () => true,
    start: freePlane,
    describe: describePlane,
    shape: PLANE_ROWS,
    style: SURFACE_STYLE,
  },
  isosurface: {
    label: 'Isosurface',
    hint: 'Where a field has a value',
    suits: data => data.fields.some(field => data.kind !== 'mesh' || field.association === 'point'),
    describe: layer => `${subjectTitle(layer)} = ${
            [layer.get('values') || []].flat().map(value => formatNumber(value)).join(', ')}`,
    shape: [...SUBJECT, {key: 'values', label: 'Values', control: isovalues, wide: true}],
    style: SURFACE_STYLE,
  },
  volume: {
    label: 'Volume',
    hint: 'A field as a glowing cloud',
    suits: data => hasFields(data) && isSolid(data),
    describe: subjectTitle,
    shape: [
      ...SUBJECT,
      {
        key: 'mode',
        label: 'Mode',
        control: segments({blend: 'Blend', maximum: 'Maximum'}),
        required: true,
        read: layer => layer.asked.mode || 'blend'
      },
      {
        key: 'opacity',
        label: 'Opacity',
        control: opacityCurve,
        wide: true,
        when: layer => !layer.isSet('regions'),
        write: (opacity, layer) => opacity ?
            {...layer.isSet('opacity') ? {} : heldLook(layer), opacity} :
            Object.fromEntries(
                ['opacity', 'range', 'unit_distance', 'step', 'shade'].map(key => [key, null])),
      },
      {
        key: 'opacity_scale',
        label: 'Density',
        hint: 'A factor on the opacity',
        control: share,
        usual: 1
      },
      ...[['regions', 'Regions'], ['gradient_opacity', 'Gradient']].map(
          ([key, label]) => ({
            key,
            label,
            control: () => ({element: span('quiet', 'From the scene file'), show() {}}),
            usual: null,
            when: (/** @type {Layer} */ layer) => layer.isSet(key),
          })),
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
  },
  clip: {
    label: 'Clip',
    hint: 'The data on one side of a plane',
    suits: () => true,
    start({gaze: {focus, toEye}}) {
      const axis = mainAxis(toEye);
      return {origin: focus, normal: scaled(worldAxes[axis], Math.sign(toEye[axis]))};
    },
    describe: describePlane,
    shape: [...PLANE_ROWS, INVERT],
    style: SURFACE_STYLE,
  },
  threshold: {
    label: 'Threshold',
    hint: 'The cells within a range of values',
    suits: hasFields,
    start: upperPart,
    describe: describeThreshold,
    shape: [
      ...SUBJECT,
      {key: 'between', label: 'Between', control: between, wide: true, usual: [null, null]}, INVERT
    ],
    style: SURFACE_STYLE,
  },
  glyphs: {
    label: 'Glyphs',
    hint: 'Arrows of a vector field',
    suits: hasVectors,
    start({siblings}) {
      const slice = siblings.find(layer => layer.type === 'slice' && layer.visible);
      return slice ? {origin: slice.get('origin'), normal: slice.get('normal') || worldAxes[2]} :
                     {};
    },
    describe: layer =>
        hasPlane(layer) ? `${fieldName(layer)} at ${describePlane(layer)}` : fieldName(layer),
    shape: [
      VECTORS,
      {
        key: 'count',
        label: 'Count',
        control: slider([10, 1e5], {log: true, least: 1, most: 1e6, whole: true}),
        usual: 1000
      },
      {
        key: 'scale',
        label: 'Length',
        control: slider([0.1, 10], {log: true, least: 1e-6}),
        usual: 1
      },
      {
        key: 'on_plane',
        label: 'On a plane',
        control: toggle,
        required: true,
        read: hasPlane,
        write: (on, layer) => on ? freePlane({data: layer.data, siblings: [], gaze: layer.gaze}) :
                                   {origin: null, normal: null},
      },
      ...PLANE_ROWS,
    ],
    style: [OPACITY, SHADE],
  },
  streamlines: {
    label: 'Streamlines',
    hint: 'Lines along the flow at one time',
    suits: hasFlow,
    ...FLOW_LINES
  },
  pathlines: {
    label: 'Pathlines',
    hint: 'Paths through the changing flow',
    suits: (data, times) => hasFlow(data) && times.length > 1,
    ...FLOW_LINES,
  },
  particles: {
    label: 'Particles',
    hint: 'Smoke that streams off emitters',
    suits: hasFlow,
    describe: layer => counted(emittersOf(layer).length, 'emitter'),
    shape: [
      VECTORS,
      {key: 'emitters', label: 'Emitters', control: emitterList, read: emittersOf, wide: true},
      {
        key: 'lifetime',
        label: 'Lifetime',
        hint: 'In steps',
        control: slider([10, 2000], {log: true, least: 1, whole: true}),
        usual: 150
      },
      {key: 'pool', label: 'At most', hint: 'The most particles alive at once', control: count},
      TIME_STEP,
    ],
    style: [POINT_SIZE, OPACITY],
    placement: [
      {
        key: 'advecting_ranks',
        label: 'Advecting',
        hint: 'Ranks that only move particles. With 0, those that draw do it',
        control: number({least: 0, whole: true}),
        usual: 0,
        when: hasRanks
      },
      {
        key: 'steps_ahead',
        label: 'Steps ahead',
        hint: 'Steps in one message from the advecting ranks',
        control: count,
        when: layer => layer.isSet('advecting_ranks')
      },
      {
        key: 'field_placement',
        label: 'The field is',
        control: segments({partitioned: 'Partitioned', copied: 'Copied'}),
        when: hasRanks
      },
    ],
  },
};

/**
 * The keys of a new layer, placed where the user is looking.
 * @param {string} type
 * @param {number} index Of its data.
 * @param {import('../model/store.js').Store} store
 */
export async function startingKeys(type, index, store) {
  const {state} = store;
  const data = state.data[index];
  const siblings = store.layers.filter(layer => layer.data === data);
  const transform = siblings.length > 0 ? siblings[0].asked.transform : undefined;
  const gaze = gazeAt(store.viewport.camera, data.bounds, new Placement(transform));
  const isScenes = JSON.stringify(data.spec) === JSON.stringify(state.scene.data);
  const {start} = LAYER_TYPES[type];
  return {
    type,
    data: isScenes ? undefined : data.spec,
    transform,
    ...start ? await start({data, siblings, gaze}) : {}
  };
}
