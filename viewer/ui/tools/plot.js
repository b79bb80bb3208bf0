import {add, between, distance, scaled, worldAxes} from '../../viewport/vectors.js';
import {button, iconButton, titleBar} from '../buttons.js';
import {form, objectTarget} from '../controls/form.js';
import {choice, number, vector} from '../controls/inputs.js';
import {csvOf} from '../csv.js';
import {div, download, part, setPressed} from '../dom.js';
import {icon} from '../icons.js';
import {fieldOptions, fieldsOf, titleOf} from '../model/fields.js';
import {mainAxis, reachAlong, tidied} from '../model/space.js';

import {Chart} from './chart.js';
import {fileName} from './save.js';

/** @typedef {import('../../protocol').Vec3} Vec3 */
/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('./chart.js').Series} Series */
/** @typedef {{field: string, from: Vec3, to: Vec3, count: number}} Line */

const USUAL_COUNT = 400;

/**
 * Across the view along an axis of the data, through what the user is looking at.
 * @param {Layer} layer
 */
function lineInView({gaze: {focus, right, size}, data, placement}) {
  const axis = mainAxis(right);
  const [low, high] =
      reachAlong(data.bounds, worldAxes[axis]).map(end => 0.98 * (end - focus[axis]));
  const [from, to] = [Math.max(low, -size / 2), Math.min(high, size / 2)].map(
      way => tidied(
          placement.pointToScene(add(focus, scaled(worldAxes[axis], way))),
          size * placement.meanScale));
  return {from, to};
}

/**
 * @param {import('../../protocol').FieldValues} field
 * @returns {Series[]} The magnitude first, if there are components.
 */
function seriesOf({name: field, components, values}) {
  const samples = Array.from(
      {length: values.length / components},
      (_, i) => values.slice(i * components, (i + 1) * components));
  const parts = Array.from({length: components}, (_, component) => ({
                                                   name: titleOf({field, component}, components),
                                                   values: samples.map(sample => sample[component]),
                                                 }));
  const sizes =
      samples.map(sample => sample.includes(null) ? null : Math.hypot(...sample.map(Number)));
  return components === 1 ? parts : [{name: titleOf({field}, components), values: sizes}, ...parts];
}

/**
 * @param {Line} line
 * @param {Series[]} series
 */
function tableOf({from, to, count}, series) {
  const rows = Array.from({length: count}, (_, i) => {
    const share = i / (count - 1);
    return [
      share * distance(from, to), ...between(from, to, share),
      ...series.map(({values}) => values[i])
    ];
  });
  return [['distance', 'x', 'y', 'z', ...series.map(({name}) => name)], ...rows];
}

/** Plots a field of the selected layer's data along a line. */
export class Plot {
  /** @param {import('../model/store.js').Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Line} */
    this.line = {field: '', from: [0, 0, 0], to: [0, 0, 0], count: USUAL_COUNT};
    /** @type {{line: Line, series: Series[]}|null} */
    this.result = null;
    this.lastQuestion = '';
    this.asking = false;
    this.placed = false;

    this.chart = new Chart(() => store.changed());
    this.toggle = iconButton(
        'plot', 'Plot along a line',
        {id: 'plot-toggle', onclick: () => this.setOpen(this.dock.hidden)});
    const counts = number({least: 2, most: store.welcome.limits.probe_count, whole: true});
    this.form = form(
        [
          {
            key: 'field',
            label: 'Field',
            control: choice(() => fieldOptions(this.fields)),
            required: true
          },
          {key: 'count', label: 'Samples', control: counts, required: true},
          {key: 'from', label: 'From', control: vector, required: true},
          {key: 'to', label: 'To', control: vector, required: true},

        ],
        objectTarget(() => this.line, keys => this.change(keys)), 'plot');
    this.csv = button(
        {
          id: 'plot-csv',
          class: 'small',
          'aria-label': 'Download as CSV',
          onclick: () => this.download()
        },
        icon('download'), 'CSV');
    const replace = iconButton(
        'reset', 'Lay the line across the view', {id: 'plot-place', onclick: () => this.place()});
    const close = iconButton('close', 'Close the plot', {onclick: () => this.setOpen(false)});
    this.dock = part('plot');
    this.dock.append(
        div('side', titleBar('Plot', close, this.csv, replace), this.form.element),
        this.chart.element);
    store.watch(() => this.refresh());
  }

  /** @returns {import('./handles.js').Grip[]} */
  grips() {
    if (this.dock.hidden) return [];
    const {from, to} = this.line;
    const {hovered} = this.chart;
    /** @type {import('./handles.js').Grip} */
    const line = {
      handle: {id: 'plot', kind: 'line', from, to},
      drag: moved => {
        const size = distance(moved.from, moved.to);
        this.change({from: tidied(moved.from, size), to: tidied(moved.to, size)});
      },
    };
    if (hovered === null) return [line];
    return [
      line, {handle: {id: 'plot-cursor', kind: 'marker', position: between(from, to, hovered)}}
    ];
  }

  /** @private */
  get fields() {
    const layer = this.store.selected;
    return layer && layer.data.kind !== 'mesh' ? fieldsOf(layer.data) : [];
  }

  /**
   * @private
   * @param {boolean} open
   */
  setOpen(open) {
    this.dock.hidden = !open;
    if (open && !this.placed) this.place();
    this.store.changed();
  }

  /** @private */
  place() {
    const layer = this.store.selected;
    if (layer) this.change(lineInView(layer));
    this.placed = true;
  }

  /**
   * @private
   * @param {Partial<Line>} keys
   */
  change(keys) {
    this.line = {...this.line, ...keys};
    this.store.changed();
  }

  /** @private */
  refresh() {
    const {fields, store: {selected: layer}} = this;
    this.toggle.disabled = this.dock.hidden && fields.length === 0;
    setPressed(this.toggle, !this.dock.hidden);
    if (this.dock.hidden || !layer || fields.length === 0) return;
    if (!fields.some(({name}) => name === this.line.field)) {
      this.line = {...this.line, field: layer.colored ? layer.colored.field : fields[0].name};
    }
    this.form.show();
    this.csv.disabled = !this.result;
    this.sample(layer);
  }

  /**
   * One question at a time. Its answer brings a refresh, which asks the newest.
   * @private
   * @param {Layer} layer
   */
  async sample(layer) {
    const {line, store} = this;
    const {transform, zones} = layer.report.layer;
    const question = JSON.stringify([line, layer.report.data, transform, zones, store.state.time]);
    if (this.asking || !store.online || question === this.lastQuestion) return;
    this.asking = true;
    const {field, ...course} = line;
    const answer = await store.ask({type: 'probe', layer: layer.id, fields: [field], ...course});
    this.asking = false;
    if (store.online) this.lastQuestion = question;
    this.result = answer ? {line, series: answer.fields.flatMap(seriesOf)} : null;
    this.chart.show(this.result ? this.result.series : [], distance(line.from, line.to));
    store.changed();
  }

  /** @private */
  download() {
    if (!this.result) return;
    const text = csvOf(tableOf(this.result.line, this.result.series));
    download(new Blob([text], {type: 'text/csv'}), fileName(this.store, '-line.csv'));
  }
}
