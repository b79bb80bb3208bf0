import {extentOf} from './space.js';

/** @typedef {import('../../protocol').DataState} Data */
/** @typedef {{name: string, components: number, derived: boolean}} Field */

/** @type {(data: Data) => boolean} */
export const hasFields = data => data.fields.length > 0;
/** @type {(data: Data) => boolean} */
export const hasVectors = data => data.fields.some(field => field.components === 3);
/** @type {(data: Data) => boolean} */
export const isSolid = data => data.kind !== 'mesh' && Math.min(...extentOf(data.bounds)) > 0;

/** @type {WeakMap<Data, Field[]>} */
const known = new WeakMap();

/**
 * The stored fields, then those that can be derived from them. Each name comes once.
 * @param {Data} data
 */
export function fieldsOf(data) {
  const cached = known.get(data);
  if (cached) return cached;
  /** @type {Map<string, Field>} */
  const fields = new Map();
  /** @type {(name: string, components: number, derived?: boolean) => unknown} */
  const offer = (name, components, derived = true) =>
      fields.has(name) || fields.set(name, {name, components, derived});
  for (const {name, components} of data.fields) offer(name, components, false);
  for (const {name, components} of data.kind === 'mesh' ? [] : data.fields) {
    if (components === 3) {
      offer(`vorticity(${name})`, 3);
      offer(`Q(${name})`, 1);
    }
    if (components === 1 || components === 3) offer(`grad(${name})`, 3 * components);
  }
  const list = [...fields.values()];
  known.set(data, list);
  return list;
}

/**
 * @param {Field[]} fields
 * @returns {import('../types').Option[]}
 */
export function fieldOptions(fields) {
  return fields.map(
      ({name, derived}) => ({value: name, label: name, group: derived ? 'Derived' : 'Fields'}));
}

/** @type {(component: number, components: number) => string} */
export const componentName = (component, components) =>
    components <= 3 ? 'xyz'[component] : String(component);

/**
 * As in the legend.
 * @param {import('../types').Quantity} quantity
 * @param {number} components
 */
export function titleOf({field, component}, components) {
  if (components <= 1) return field;
  return component === undefined ? `|${field}|` :
                                   `${field} ${componentName(component, components)}`;
}

/** @param {import('../../protocol').DataSpec} spec */
export function nameOfData(spec) {
  const path = typeof spec === 'string' ? spec : spec.path;
  return path.split('/').filter(Boolean).pop() || path;
}
