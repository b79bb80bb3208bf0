// Each type of layer: what data it needs, how it starts, and its rows.

import {length, scaled, worldAxes} from '../../viewport/vectors.js';
import {slider, toggle} from '../controls/inputs.js';
import {between, isovalues} from '../controls/values.js';
import {hasFields, hasVectors, isSolid} from '../model/fields.js';
import {quantile} from '../model/histograms.js';
import {extentOf, gazeAt, mainAxis, Placement} from '../model/space.js';
import {formatNumber} from '../numbers.js';

import {SUBJECT_ROWS, VECTOR_FIELD} from './color_rows.js';
import {FLOW_TYPES} from './flow.js';
import {describePlane, hasPlane, PLANE_ROWS} from './plane.js';
import {RAYS} from './rays.js';
import {INVERT, OPACITY, PATCHES, SHADE, SURFACE_STYLE} from './rows.js';
import {VOLUME} from './volume.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').Start} Start */

/**
 * Through what the user is looking at: the plane of thin data, or else the one that faces the
 * camera best, unless a slice has taken it.
 * @param {Start} start
 */
function freePlane({data, siblings, gaze}) {
  const extent = extentOf(data.bounds);
  const taken = siblings.filter(layer => layer.type === 'slice' && layer.visible)
                    .map(layer => mainAxis(layer.get('normal') || worldAxes[2]));
  const merits = extent.map((side, axis) => {
    const isThin = side < 0.02 * length(extent);
    return taken.includes(axis) ? 0 : 1 + Number(isThin) + Math.abs(gaze.toEye[axis]);
  });
  return {origin: gaze.focus, normal: worldAxes[merits.indexOf(Math.max(...merits))]};
}

/** @param {Start['data']} data On a mesh, only point fields have contours. */
function contourable({kind, fields}) {
  return fields.filter(({association}) => kind !== 'mesh' || association === 'point');
}

/**
 * A scalar field that the user is looking at already, if there is one.
 * @param {Start} start
 */
function fieldInSight({data, siblings}) {
  const scalars = contourable(data).filter(field => field.components === 1).map(({name}) => name);
  return scalars.find(name => siblings.some(layer => layer.colorField === name));
}

/**
 * The top twentieth of a field's values.
 * @param {Start} start
 */
async function upperPart(start) {
  const {data: {fields}, siblings: [sibling]} = start;
  const first = fields.find(({components}) => components === 1) || fields[0];
  const field = fieldInSight(start) || first.name;
  const histogram = sibling && await sibling.store.histograms.fetch(sibling, {field});
  if (!histogram) return {field};
  return {
    field,
    between: [Math.min(Number(quantile(histogram, 0.95).toPrecision(4)), histogram.range[1]), null]
  };
}

/** @param {Layer} layer */
function describeThreshold(layer) {
  /** @type {(number|null)[]} */
  const ends = layer.asked.between || [];
  const [low, high] = ends.map(end => end === null ? '' : formatNumber(end));
  const title = layer.titleOf(layer.subject);
  const kept = low && !high ? `${title} ≥ ${low}` : [low, title, high].filter(Boolean).join(' ≤ ');
  return layer.asked.invert ? `not ${kept}` : kept;
}

/** @param {Layer} layer */
function describeSurface(layer) {
  const names = [layer.get('patches') || [], layer.get('zones') || []].flat();
  return names.length > 2 ? `${names.length} ${layer.get('zones') ? 'parts' : 'patches'}` :
                            names.join(', ');
}

/** @type {Record<string, import('../types').LayerType>} */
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
    suits: data => contourable(data).length > 0,
    start: start => ({field: fieldInSight(start)}),
    describe(layer) {
      const values = [layer.get('values') || []].flat().map(value => formatNumber(value));
      return [layer.titleOf(layer.subject), values.join(', ')].filter(Boolean).join(' = ');
    },
    shape: [...SUBJECT_ROWS, {key: 'values', label: 'Values', control: isovalues, wide: true}],
    style: SURFACE_STYLE,
  },
  volume: VOLUME,
  rays: RAYS,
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
      ...SUBJECT_ROWS,
      {key: 'between', label: 'Between', control: between, wide: true, usual: [null, null]},
      INVERT,
    ],
    style: SURFACE_STYLE,
  },
  glyphs: {
    label: 'Glyphs',
    hint: 'Arrows of a vector field',
    suits: hasVectors,
    start(found) {
      const slice = found.siblings.find(layer => layer.type === 'slice' && layer.visible);
      if (!slice) return isSolid(found.data) ? freePlane(found) : {};
      return {origin: slice.get('origin'), normal: slice.get('normal') || worldAxes[2]};
    },
    describe:
        layer => [layer.get('field'), hasPlane(layer) && describePlane(layer)].filter(Boolean).join(
            ' at '),
    shape: [
      VECTOR_FIELD,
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
  ...FLOW_TYPES,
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
