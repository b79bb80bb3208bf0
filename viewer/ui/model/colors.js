import {clamp} from '../../viewport/vectors.js';
import {percent, scaleOver} from '../numbers.js';

/** @typedef {number[][]} Stops Ascending, each `[value, r, g, b]`. */
/** @typedef {import('./layer.js').Layer} Layer */

/** @param {import('../../protocol').Color} color */
export function hexOf(color) {
  if (typeof color !== 'string') {
    const bytes = color.slice(0, 3).map(channel => Math.round(255 * channel));
    return `#${bytes.map(byte => byte.toString(16).padStart(2, '0')).join('')}`;
  }
  // A canvas knows the names of colours, and gives them back as #rrggbb.
  const context =
      /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
  context.fillStyle = color;
  return String(context.fillStyle).startsWith('#') ? String(context.fillStyle) : '#ffffff';
}

/** @param {import('../../protocol').Color} color */
export function rgbOf(color) {
  if (typeof color !== 'string') return color;
  const hex = hexOf(color);
  return [1, 3, 5].map(at => Number((parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(3)));
}

/**
 * What lies between stops of any kind at `value`, without the value itself.
 * @param {number[][]} stops
 * @param {number} value
 */
export function interpolate(stops, value) {
  const next = stops.findIndex(stop => stop[0] > value);
  if (next <= 0) return stops[next === 0 ? 0 : stops.length - 1].slice(1);
  const [below, above] = [stops[next - 1], stops[next]];
  const share = (value - below[0]) / (above[0] - below[0]);
  return below.slice(1).map((low, i) => low + share * (above[i + 1] - low));
}

/** @type {(stops: Stops) => Stops} For stops from 0 to 1. */
export const reversed = stops =>
    stops.map(([position, ...rgb]) => [1 - position, ...rgb]).reverse();

/** @type {(name: string) => string} */
export const reversedName = name => name.endsWith('_r') ? name.slice(0, -2) : `${name}_r`;

/** @param {Stops} stops From 0 to 1. */
export function gradient(stops) {
  const colors = stops.map(([position, ...rgb]) => `${hexOf(rgb)} ${percent(position)}`);
  return `linear-gradient(to right, ${[...colors, colors[colors.length - 1]].join(', ')})`;
}

/**
 * A layer's colour map, with stops from 0 to 1 across `scale`.
 * @param {Layer} layer
 * @returns {{name: string|undefined, stops: Stops, scale: import('../types').Scale}}
 */
export function paletteOf(layer) {
  const {colormaps} = layer.store.welcome;
  const map = layer.get('colormap') || 'viridis';
  const log = layer.get('log');
  if (typeof map === 'string') {
    const stops = colormaps[map] || reversed(colormaps[reversedName(map)]);
    return {name: map, stops, scale: scaleOver(layer.get('range') || [0, 1], log)};
  }
  /** @type {Stops} */
  const own = map.map(
      (/** @type {any[]} */ stop) => stop.length === 2 ? [stop[0], ...rgbOf(stop[1])] : stop);
  const span = scaleOver([own[0][0], own[own.length - 1][0]], log);
  const stops = own.map(([value, ...rgb]) => [clamp(span.position(value), 0, 1), ...rgb]);
  /** @type {(other: string) => boolean} */
  const looksLike = other => [0, 0.3, 0.7, 1].every(position => {
    const rgb = interpolate(colormaps[other], position);
    return interpolate(stops, position).every((channel, i) => Math.abs(channel - rgb[i]) < 0.01);
  });
  return {
    name: layer.isSet('colormap') ? undefined : Object.keys(colormaps).find(looksLike),
    stops,
    scale: layer.isSet('range') ? scaleOver(layer.get('range'), log) : span,
  };
}

/**
 * The change that keeps a layer's colours and opacities as the server chose them. A volume's
 * defaults depend on one another, so to set one of them is to lose the others.
 * @param {Layer} layer
 * @returns {import('../types').Keys}
 */
export function heldLook(layer) {
  const keys = layer.type !== 'volume' ? ['range', 'values'] :
      layer.isSet('regions')           ? [] :
                               ['range', 'colormap', 'opacity', 'unit_distance', 'step', 'shade'];
  const held = layer.asChosen(keys);
  if (held.colormap) held.colormap = paletteOf(layer).name || held.colormap;
  return held;
}
