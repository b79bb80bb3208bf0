import {clamp} from '../../viewport/vectors.js';
import {button} from '../buttons.js';
import {div, keyedList, setPressed, setText, span, svg} from '../dom.js';
import {formatNumber, rangeOf, scaleOver, ticks} from '../numbers.js';

/** @typedef {{name: string, values: (number|null)[]}} Series Evenly spaced; null leaves a gap. */

const MARGIN = {
  left: 62,
  right: 18,
  top: 8,
  bottom: 24
};
const COLORS = 6;

/**
 * A range with room round the values, even if they are all the same.
 * @param {number[]} range
 */
function padded([low, high]) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const room = high - low > 1e-9 * size ? 0.06 * (high - low) : 0.1 * size || 1;
  return [low - room, high + room];
}

/** Curves over a distance, with a legend that reads them out at the pointer. */
export class Chart {
  /** @param {(share: number|null) => void} onHover Gets how far along the pointer is. */
  constructor(onHover) {
    this.onHover = onHover;
    /** @type {Series[]} */
    this.series = [];
    this.length = 1;
    /** @type {Set<string>} */
    this.hidden = new Set();
    /** @type {number|null} */
    this.hovered = null;

    this.drawing = svg('g', {});
    this.cursor = svg('line', {class: 'cursor', y1: MARGIN.top});
    this.canvas = svg(
        'svg',
        {id: 'plot-chart', role: 'img', 'aria-label': 'Values over the distance along the line'},
        this.drawing, this.cursor);
    this.place = span('quiet');
    const entries = div('entries');
    this.showEntries = keyedList(entries, (/** @type {string} */ name) => this.entry(name));
    this.element = div('chart', div('canvas', this.canvas), div('legend', this.place, entries));

    this.canvas.addEventListener('pointermove', ({clientX}) => {
      const {left, width} = this.canvas.getBoundingClientRect();
      this.hover(
          clamp((clientX - left - MARGIN.left) / (width - MARGIN.left - MARGIN.right), 0, 1));
    });
    this.canvas.addEventListener('pointerleave', () => this.hover(null));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /**
   * @param {Series[]} series
   * @param {number} length Of the line.
   */
  show(series, length) {
    this.series = series;
    this.length = length;
    this.draw();
  }

  /**
   * @private
   * @param {number} share
   */
  xOf(share) {
    return MARGIN.left + share * (this.canvas.clientWidth - MARGIN.left - MARGIN.right);
  }

  /**
   * @private
   * @param {string} name
   */
  classOf(name) {
    return `series-${this.series.findIndex(series => series.name === name) % COLORS}`;
  }

  /** @private */
  draw() {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    const bottom = height - MARGIN.bottom;
    const shown = this.series.filter(({name}) => !this.hidden.has(name));
    const known =
        shown.flatMap(({values}) => values.flatMap(value => value === null ? [] : [value]));
    this.cursor.setAttribute('y2', String(bottom));
    this.showLegend();
    if (known.length === 0 || !(this.length > 0)) {
      const text = shown.length > 0 ? 'The line does not pass through the data.' : '';
      this.drawing.replaceChildren(
          svg('text', {x: width / 2, y: height / 2, class: 'middle'}, text));
      return;
    }
    const range = padded(rangeOf(known));
    /** @param {number} value */
    const yOf = value => bottom - scaleOver(range).position(value) * (bottom - MARGIN.top);
    const levels = ticks(range, Math.max(height / 40, 2))
                       .flatMap(
                           value =>
                               [svg('line', {
                                  class: value === 0 ? 'axis' : 'grid',
                                  x1: this.xOf(0),
                                  x2: this.xOf(1),
                                  y1: yOf(value),
                                  y2: yOf(value)
                                }),
                                svg('text', {class: 'end', x: MARGIN.left - 8, y: yOf(value) + 4},
                                    formatNumber(value, 7)),
    ]);
    const distances = ticks([0, this.length], Math.max(width / 90, 2)).flatMap(distance => {
      const x = this.xOf(distance / this.length);
      return [
        svg('line',
            {class: distance === 0 ? 'axis' : 'grid', x1: x, x2: x, y1: MARGIN.top, y2: bottom}),
        svg('text', {class: 'middle', x, y: bottom + 16}, formatNumber(distance)),
      ];
    });
    const curves = shown.map(({name, values}) => {
      const steps = values.map(
          (value, i) => value === null ?
              '' :
              `${i === 0 || values[i - 1] === null ? 'M' : 'L'}${
                  this.xOf(i / (values.length - 1)).toFixed(1)} ${yOf(value).toFixed(1)}h0`);
      return svg('path', {class: `curve ${this.classOf(name)}`, d: steps.join('')});
    });
    this.drawing.replaceChildren(...levels, ...distances, ...curves.reverse());
  }

  /**
   * @private
   * @param {number|null} share
   */
  hover(share) {
    const last = this.series.length > 0 ? this.series[0].values.length - 1 : 0;
    this.hovered = share === null || last < 1 ? null : Math.round(share * last) / last;
    this.showLegend();
    this.onHover(this.hovered);
  }

  /** @private */
  showLegend() {
    const {hovered} = this;
    this.showEntries(this.series.map(series => series.name));
    setText(
        this.place, hovered === null ? 'By distance' : `At ${formatNumber(hovered * this.length)}`);
    for (const end of ['x1', 'x2'])
      this.cursor.setAttribute(end, String(hovered === null ? -1 : this.xOf(hovered)));
  }

  /**
   * @private
   * @param {string} name
   */
  entry(name) {
    const value = span('value');
    const element = button({title: `Show or hide ${name}`}, span('key'), span('name', name), value);
    element.addEventListener('click', () => {
      if (!this.hidden.delete(name)) this.hidden.add(name);
      this.draw();
    });
    const show = () => {
      const {values} = /** @type {Series} */ (this.series.find(series => series.name === name));
      const read =
          this.hovered === null ? null : values[Math.round(this.hovered * (values.length - 1))];
      element.className = this.classOf(name);
      setPressed(element, !this.hidden.has(name));
      setText(value, read === null ? '' : formatNumber(read));
    };
    return {element, show};
  }
}
