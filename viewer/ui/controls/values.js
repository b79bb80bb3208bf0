// The controls that lie over a field's histogram.

import {clamp} from '../../viewport/vectors.js';
import {button, iconButton} from '../buttons.js';
import {div, span, svg, UNIT_SQUARE} from '../dom.js';
import {gradient, hexOf, interpolate, paletteOf} from '../model/colors.js';
import {percent, tidy} from '../numbers.js';

import {color, number, numbers} from './inputs.js';
import {areaBelow, heightOf, Strip} from './strip.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../types').Binding} Binding */
/** @typedef {import('../types').Control<Layer>} Control */
/** @typedef {import('../types').Widget} Widget */

const MOST_POINTS = 256;
const MOST_STOPS_SHOWN = 8;

/**
 * A strip with a line under it that edits, adds and removes the selected point.
 * @param {Binding} binding
 * @param {ConstructorParameters<typeof Strip>[1]} rules
 * @param {(binding: Binding) => Widget} [restControl] For what a point has beside its value.
 */
function pointEditor(binding, rules, restControl) {
  const {id, label} = binding;
  const point = () => strip.points[strip.selected] || [];
  const value = number()({
    id: `${id}-value`,
    label: `${label}: value of the selected point`,
    change: typed => strip.jumpTo(typed),
  });
  const rest = restControl && restControl({
                 id: `${id}-${rules.levels ? 'level' : 'color'}`,
                 label: `${label} of the selected point`,
                 change: typed => strip.place([point()[0]].concat(typed)),
               });
  const add =
      iconButton('add', `${label}: add a point`, {id: `${id}-add`, onclick: () => strip.add()});
  const remove = iconButton(
      'remove', `${label}: remove the selected point`,
      {id: `${id}-remove`, onclick: () => strip.remove()});
  const onSelect = () => {
    value.show(point()[0]);
    if (rest) rest.show(rules.levels ? point()[1] : point().slice(1));
    add.disabled = strip.points.length >= MOST_POINTS;
    remove.disabled = !strip.mayRemove;
  };
  /** @type {Strip} */
  const strip = new Strip(binding, {...rules, onSelect});
  const more = rest ? [span('caption', rules.levels ? 'Opacity' : 'Colour'), rest.element] : [];
  const line = div('line', span('caption', 'At'), value.element, ...more, add, remove);
  return {strip, element: div('stack', strip.element, line)};
}

/**
 * Paints a strip as the layer colours its values.
 * @param {Strip} strip
 * @param {Layer} layer
 */
function paintColors(strip, layer) {
  const solid = layer.get('color');
  if (!layer.colored) {
    strip.paint.style.background = solid && solid !== 'rank' ? hexOf(solid) : '';
    return;
  }
  const {stops, scale} = paletteOf(layer);
  const samples = Array.from({length: 65}, (_, i) => {
    return [i / 64, ...interpolate(stops, scale.position(strip.scale.value(i / 64)) || 0)];
  });
  strip.paint.style.background = gradient(samples);
}

/** @type {Control} */
export function isovalues(binding, layer) {
  const change = (/** @type {number[][]} */ points) => binding.change(points.flat());
  const {strip, element} = pointEditor({...binding, change}, {kind: 'isovalues', least: 1});
  return {
    element,
    show(values = []) {
      const points = [values].flat().map(value => [value]).sort((a, b) => a[0] - b[0]);
      strip.show(points, layer.store.histograms.of(layer, layer.subject));
    },
  };
}

/** @type {Control} */
export function opacityCurve(binding, layer) {
  const rules = {kind: 'curve', levels: true, pressAdds: true, least: 2};
  const {strip, element} = pointEditor(binding, rules, number({least: 0, most: 1}));
  const line = svg('polyline', {});
  strip.paint.after(svg('svg', UNIT_SQUARE, line));
  return {
    element,
    show(curve) {
      const histogram = layer.store.histograms.of(layer, layer.subject);
      const stops = typeof curve === 'number' ? [[0, curve]] : curve || [];
      const flat = stops.length === 1 && histogram;
      strip.show(flat ? histogram.range.map(end => [end, stops[0][1]]) : stops, histogram);
      const {points, scale} = strip;
      if (points.length === 0) return;
      const samples = Array.from({length: 101}, (_, i) => scale.value(i / 100));
      const corners = [...points, ...samples.map(value => [value, ...interpolate(points, value)])]
                          .sort((a, b) => a[0] - b[0])
                          .map(([value, opacity]) => [scale.position(value), heightOf(opacity)]);
      line.setAttribute('points', corners.map(([x, y]) => `${x},${1 - y}`).join(' '));
      strip.paint.style.clipPath = areaBelow(corners);
      paintColors(strip, layer);
    },
  };
}

/**
 * A layer's colour map as stops in field values, few enough to be edited.
 * @param {Layer} layer
 */
export function editableStops(layer) {
  const {stops, scale} = paletteOf(layer);
  const few = stops.length <= MOST_STOPS_SHOWN || Array.isArray(layer.asked.colormap) ?
      stops :
      Array.from({length: 7}, (_, i) => [i / 6, ...interpolate(stops, i / 6)]);
  return few.map(
      ([position, ...rgb]) =>
          [Number(scale.value(position).toPrecision(12)), ...rgb.map(channel => tidy(channel, 2))]);
}

/** @type {Control} */
export function colorStops(binding, layer) {
  const {strip, element} = pointEditor(binding, {kind: 'stops', pressAdds: true, least: 2}, color);
  return {
    element,
    show(stops) {
      strip.show(stops, layer.store.histograms.of(layer, layer.colored), layer.get('log'));
      paintColors(strip, layer);
    },
  };
}

/**
 * A strip with two ends, and their numbers.
 * @param {Binding} binding
 * @param {string} kind
 * @param {(binding: Binding) => Widget} control For an end.
 */
function interval(binding, kind, control) {
  const change = (/** @type {number[][]} */ points) => binding.change(points.flat());
  const strip = new Strip({...binding, change}, {kind});
  const boxes = numbers(['low', 'high'], control)(binding);
  return {strip, boxes, element: div('stack', strip.element, boxes.element)};
}

/** @type {Control} An end that reaches the data's is left open. */
export function between(binding, layer) {
  const histogram = () => layer.store.histograms.of(layer, layer.subject);
  /** @param {(number|null)[]} ends */
  const change = ([low, high]) => {
    const {range} = histogram() || {range: []};
    binding.change([low === range[0] ? null : low, high === range[1] ? null : high]);
  };
  const {strip, boxes, element} =
      interval({...binding, change}, 'between', number({blank: 'no limit'}));
  return {
    element,
    /** @param {(number|null)[]} ends */
    show(ends) {
      const known = histogram();
      boxes.show(ends);
      strip.show(known ? ends.map((end, i) => [end === null ? known.range[i] : end]) : [], known);
      const [left, right] =
          strip.points.map(([end]) => percent(clamp(strip.scale.position(end), 0, 1)));
      Object.assign(strip.paint.style, {left, right: `calc(100% - ${right})`});
    },
  };
}

/** @type {Control} */
export function colorRange(binding, layer) {
  const histogram = () => layer.store.histograms.of(layer, layer.colored);
  let shown = [0, 1];
  /** @param {number[]} ends One that is typed past the other takes it along. */
  const change = ([low, high]) => {
    const extent = shown[1] - shown[0];
    if (low < high) {
      binding.change([low, high]);
    } else if (!strip.drag) {
      binding.change(low === shown[0] ? [high - extent, high] : [low, low + extent]);
    }
  };
  const {strip, boxes, element} = interval({...binding, change}, 'range', number());
  const fit = button(
      {
        id: `${binding.id}-fit`,
        class: 'small',
        title: 'From the lowest to the highest value in the data'
      },
      'Fit');
  fit.addEventListener('click', () => {
    const known = histogram();
    if (known)
      change(layer.get('log') && known.range[0] <= 0 ? [shown[0], known.range[1]] : known.range);
  });
  const centre = button(
      {id: `${binding.id}-centre`, class: 'small', title: 'The same either side of zero'}, '±');
  centre.addEventListener(
      'click', () => change([-1, 1].map(sign => sign * Math.max(-shown[0], shown[1]))));
  boxes.element.append(fit, centre);
  return {
    element,
    /** @param {number[]|undefined} ends */
    show(ends) {
      const known = histogram();
      shown = ends || [0, 1];
      boxes.show(ends);
      strip.show((ends || []).map(end => [end]), known, layer.get('log'));
      paintColors(strip, layer);
      fit.disabled = !known || known.range[0] >= known.range[1];
      centre.disabled = Boolean(layer.get('log'));
    },
  };
}
