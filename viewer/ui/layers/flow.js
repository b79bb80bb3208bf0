// The types of layer that follow a flow.

import {length} from '../../viewport/vectors.js';
import {number, segments, slider, toggle} from '../controls/inputs.js';
import {hasVectors} from '../model/fields.js';
import {extentOf} from '../model/space.js';
import {counted} from '../numbers.js';

import {VECTOR_FIELD} from './color_rows.js';
import {LINE_WIDTH, OPACITY, POINT_SIZE, positive} from './rows.js';
import {emitterList, emittersOf, seedsChange, seedShape, seedsOf} from './seeds.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').LayerType} LayerType */
/** @typedef {import('../types').Row<Layer>} Row */

/** @type {(data: import('../../protocol').DataState) => boolean} */
const hasFlow = data => data.kind !== 'mesh' && hasVectors(data);
/** @type {(layer: Layer) => boolean} */
const hasTubes = ({asked}) => asked.tubes || asked.radius > 0;
/** @type {(layer: Layer) => boolean} */
const hasRanks = ({store}) => store.welcome.ranks > 1;

const count = number({least: 1, whole: true, blank: 'automatic'});

/** @type {Row} */
const TIME_STEP = {
  key: 'step',
  label: 'Time step',
  control: positive
};

/** @type {Pick<LayerType, 'describe'|'shape'|'style'>} */
const FLOW_LINES = {
  describe: layer => layer.get('field') || '',
  shape: [
    VECTOR_FIELD,
    {
      key: 'seeds',
      label: 'Seeds',
      control: seedShape,
      read: seedsOf,
      write: seedsChange,
      wide: true
    },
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
export const FLOW_TYPES = {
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
      VECTOR_FIELD,
      {
        key: 'steps',
        label: 'Paused',
        hint: 'Hold the particles where they are, for a sharp picture',
        control: toggle,
        required: true,
        read: layer => layer.isSet('steps'),
        write: paused => ({steps: paused ? 'now' : null}),
      },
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
