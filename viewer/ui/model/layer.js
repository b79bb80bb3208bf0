import {fieldsOf, titleOf} from './fields.js';
import {gazeAt, Placement} from './space.js';

/** @typedef {import('../types').Keys} Keys */
/** @typedef {import('../types').Quantity} Quantity */

/** The types whose shape depends on one number of their `field`. */
const SHAPED_BY_FIELD = ['isosurface', 'threshold', 'volume'];

/** A live view of one layer, with one's own changes applied before the server has answered. */
export class Layer {
  /**
   * @param {import('./store.js').Store} store
   * @param {import('../../protocol').LayerState} report
   */
  constructor(store, report) {
    this.store = store;
    this.id = report.id;
    this.firstReport = report;
  }

  get report() {
    return this.store.state.layers.find(layer => layer.id === this.id) || this.firstReport;
  }

  get asked() {
    return this.store.edits.expected(this.id);
  }

  /** @returns {Keys} */
  get chosen() {
    return this.report.chosen || {};
  }

  /** @returns {string} */
  get type() {
    return [this.report.layer.type, this.chosen.type].find(type => type && type !== 'auto') ||
        'surface';
  }

  get data() {
    return this.store.state.data[this.report.data || 0];
  }

  get placement() {
    return new Placement(this.asked.transform);
  }

  get gaze() {
    return gazeAt(this.store.viewport.camera, this.data.bounds, this.placement);
  }

  get visible() {
    return this.asked.visible !== false;
  }

  /** @param {string} key */
  get(key) {
    const {asked} = this;
    return key in asked ? asked[key] : this.chosen[key];
  }

  /** @param {string} key */
  isSet(key) {
    return key in this.asked;
  }

  /**
   * The change that fixes those of `keys` that are automatic.
   * @param {string[]} keys
   * @returns {Keys}
   */
  asChosen(keys) {
    const open = keys.filter(key => !this.isSet(key) && key in this.chosen);
    return Object.fromEntries(open.map(key => [key, this.chosen[key]]));
  }

  /** @param {Keys} change */
  set(change) {
    this.store.set(this.id, change);
  }

  /** @param {string} name Stored or derived. An unknown field has 0. */
  componentsOf(name) {
    const field = fieldsOf(this.data).find(other => other.name === name);
    return field ? field.components : 0;
  }

  /** @param {Quantity|null} quantity */
  titleOf(quantity) {
    return quantity ? titleOf(quantity, this.componentsOf(quantity.field)) : '';
  }

  /** @returns {string|undefined} The field that the `color` key names, if any. */
  get colorField() {
    const color = this.get('color');
    if (typeof color !== 'string') return color ? color.field : undefined;
    return color !== 'rank' && this.componentsOf(color) > 0 ? color : undefined;
  }

  /** @returns {Quantity|null} What the colour map shows. */
  get colored() {
    const field =
        this.type === 'volume' && !this.get('color') ? this.get('field') : this.colorField;
    return field ? this.quantity(field) : null;
  }

  /** @returns {Quantity|null} What isovalues, a threshold or opacities are values of. */
  get subject() {
    const field = this.get('field');
    if (!field || !SHAPED_BY_FIELD.includes(this.type)) return null;
    // There is one `component` key, and the colour has the first claim on it.
    return this.colorField && this.colorField !== field ? {field} : this.quantity(field);
  }

  /**
   * @private
   * @param {string} field
   * @returns {Quantity}
   */
  quantity(field) {
    const given = this.asked.component;
    const component = typeof given === 'string' ? 'xyz'.indexOf(given) : given;
    return component >= 0 && this.componentsOf(field) > 1 ? {field, component} : {field};
  }
}
