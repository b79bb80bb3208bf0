// The rows that say which field a layer shows, and in which colours.

import {colormap} from '../controls/colormap.js';
import {choice, color, toggle} from '../controls/inputs.js';
import {colorRange, colorStops, editableStops} from '../controls/values.js';
import {paletteOf} from '../model/colors.js';
import {defaultsFor} from '../model/edits.js';
import {componentName, fieldOptions, fieldsOf} from '../model/fields.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').Keys} Keys */
/** @typedef {import('../types').Quantity} Quantity */
/** @typedef {import('../types').Row<Layer>} Row */

const SOLID = [0.66, 0.76, 0.88];

/** @type {(layer: Layer) => boolean} */
const hasOwnStops = layer => Array.isArray(layer.asked.colormap);

/** @type {(layer: Layer) => boolean} */
const isMapped = layer => layer.colored !== null && !layer.isSet('regions');

/** @type {(layer: Layer) => boolean} */
const isColoredApart = layer =>
    Boolean(layer.colorField) && layer.colorField !== layer.get('field');

/** @type {(layer: Layer) => Keys} Drops the colour keys that are in a field's units. */
const freshColors = layer =>
    defaultsFor(['range', 'log', ...hasOwnStops(layer) ? ['colormap'] : []]);

/** @type {(layer: Layer) => Keys} Drops all keys that are in the units of the layer's `field`. */
function freshValues(layer) {
  const curves = layer.type === 'volume' ? ['opacity', 'gradient_opacity', 'regions'] : [];
  const nulls = defaultsFor(['values', 'between', ...curves]);
  return isColoredApart(layer) ? nulls : {...nulls, ...freshColors(layer), component: null};
}

/**
 * @param {(components: number) => boolean} accepts
 * @returns {Row}
 */
const fieldRow = accepts => ({
  key: 'field',
  label: 'Field',
  control: choice(
      layer => fieldOptions(fieldsOf(layer.data).filter(field => accepts(field.components)))),
  write(field, layer) {
    if (field === layer.get('field')) return {field};
    const colorFollows = layer.isSet('color') && layer.colorField && !isColoredApart(layer);
    const change = {...freshValues(layer), field};
    if (!colorFollows) return change;
    return {...change, color: field ? {field} : null};
  },
});

/** @param {number} length */
function componentOptions(length) {
  const parts = Array.from({length}, (_, value) => ({value, label: componentName(value, length)}));
  return [{value: null, label: 'Magnitude'}, ...parts];
}

/**
 * @param {(layer: Layer) => Quantity|null} quantityOf Null if the row does not apply.
 * @param {(layer: Layer) => Keys} fresh
 * @returns {Row}
 */
function componentRow(quantityOf, fresh) {
  /** @param {Layer} layer */
  const countOf = layer => layer.componentsOf((quantityOf(layer) || {field: ''}).field);
  return {
    key: 'component',
    label: 'Component',
    required: true,
    usual: null,
    control: choice(layer => componentOptions(countOf(layer))),
    when: layer => countOf(layer) > 1,
    read: layer => (quantityOf(layer) || {}).component,
    write(component, layer) {
      // To ask for a component would otherwise change which colouring the server chooses.
      const source = layer.colorField ? {field: layer.colorField} : layer.get('color');
      return {...fresh(layer), component, color: source || null};
    },
  };
}

export const VECTOR_FIELD = fieldRow(components => components === 3);

export const SUBJECT_ROWS = [
  fieldRow(() => true),
  componentRow(layer => isColoredApart(layer) ? null : layer.subject, freshValues),
];

/** @param {Layer} layer */
function colorSource(layer) {
  const given = layer.get('color');
  if (layer.colored) return {field: layer.colored.field};
  return given === 'rank' ? 'rank' : given ? 'solid' : null;
}

/** @param {Layer} layer */
function colorOptions(layer) {
  const fields = fieldsOf(layer.data)
                     .filter(({name}) => layer.type !== 'volume' || name === layer.get('field'));
  return [
    ...colorSource(layer) === null ? [{value: null, label: 'Automatic'}] : [],
    {value: 'solid', label: 'Solid colour'},
    {value: 'rank', label: 'Rank'},
    ...fieldOptions(fields).map(option => ({...option, value: {field: option.value}})),
  ];
}

/** @type {Row[]} */
export const COLOR_ROWS = [
  {
    key: 'color',
    label: 'Colour by',
    control: choice(colorOptions),
    read: colorSource,
    write(source, layer) {
      const unchanged = JSON.stringify(source) === JSON.stringify(colorSource(layer));
      if (unchanged) return {color: source === 'solid' ? layer.get('color') : source};
      const change = {color: source === 'solid' ? SOLID : source};
      if (layer.type === 'volume') return change;
      if (layer.type === 'rays')
        return {...change, ...freshColors(layer), component: null, show: null};
      const keepsComponent = layer.subject && !isColoredApart(layer) && !(source && source.field);
      return {...change, ...freshColors(layer), ...keepsComponent ? {} : {component: null}};
    },
  },
  {
    key: 'solid',
    label: 'Colour',
    control: color,
    required: true,
    when: layer => colorSource(layer) === 'solid',
    read: layer => layer.get('color'),
    write: rgb => ({color: rgb}),
  },
  componentRow(
      layer => !layer.subject || isColoredApart(layer) ? layer.colored : null, freshColors),
  {
    key: 'colormap',
    label: 'Colour map',
    control: colormap,
    when: isMapped,
    read: layer => paletteOf(layer).name || editableStops(layer),
    write: (map, layer) => ({
      colormap: map,
      // Stops carry a range of their own, which a named map should keep.
      ...typeof map === 'string' && hasOwnStops(layer) ? {range: rangeOf(layer)} : {},
    }),
  },
  {
    key: 'stops',
    label: 'Colours',
    control: colorStops,
    wide: true,
    required: true,
    when: layer => isMapped(layer) && hasOwnStops(layer),
    read: editableStops,
    write(stops, layer) {
      const ends = [stops[0][0], stops[stops.length - 1][0]];
      return {colormap: stops, range: layer.isSet('range') && ends[0] < ends[1] ? ends : null};
    },
  },
  {
    key: 'range',
    label: 'Range',
    control: colorRange,
    wide: true,
    when: isMapped,
  },
  {
    key: 'log',
    label: 'Logarithmic',
    control: toggle,
    usual: false,
    required: true,
    when: isMapped,
    write: (log, layer) => ({...log && rangeOf(layer)[0] <= 0 ? freshColors(layer) : {}, log}),
  },
];

/** @param {Layer} layer */
function rangeOf(layer) {
  const {low, high} = paletteOf(layer).scale;
  return [low, high];
}
