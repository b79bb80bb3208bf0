import {clamp} from '../../viewport/vectors.js';
import {button} from '../buttons.js';
import {div, indices, keyedList, onNew, setText, span} from '../dom.js';
import {hexOf, interpolate} from '../model/colors.js';
import {tellingRange} from '../model/histograms.js';
import {formatNumber, percent, rangeOf, scaleOver, tidy} from '../numbers.js';


/** @typedef {import('../types').Histogram} Histogram */
/** @typedef {import('../types').Scale} Scale */
/** @typedef {number[][]} Points Ascending. Each is a value, then its opacity or colour, if any. */

const COLUMNS = 128;
const FINE = 0.1;

/** Opacity is drawn by its square root, since the faint end matters most. */
export const heightOf = Math.sqrt;

/**
 * @param {number[][]} corners From the bottom left, 0 to 1.
 * @returns {string} A clip path for what lies below them.
 */
export function areaBelow(corners) {
  const outline = [[0, 0], ...corners, [1, 0]].map(([x, y]) => `${percent(x)} ${percent(1 - y)}`);
  return `polygon(${outline.join(',')})`;
}

/**
 * A column shows its fullest bin, so whole numbers make no comb. The tallest few are cut off, since
 * air or a free stream would flatten all the rest.
 * @param {Histogram} histogram
 * @param {Scale} scale
 */
function outlineOf({range, counts}, scale) {
  const bins = scaleOver(range);
  /** @param {number} column */
  const binAt = column => Math.max(bins.position(scale.value(column / COLUMNS)) * counts.length, 0);
  const columns = Array.from({length: COLUMNS}, (_, column) => {
    return Math.max(0, ...counts.slice(Math.floor(binAt(column)), Math.ceil(binAt(column + 1))));
  });
  const filled = columns.filter(count => count > 0).sort((a, b) => b - a);
  const full = filled[Math.floor(filled.length / 25)];
  return columns.flatMap((count, column) => {
    const height = count > 0 ? clamp(Math.sqrt(count / full), 0.03, 1) : 0;
    return [[column / COLUMNS, height], [(column + 1) / COLUMNS, height]];
  });
}

/** Points that are dragged along a field's values, over its histogram. */
export class Strip {
  /**
   * @param {import('../types').Binding} binding Its value is the points.
   * @param {object} rules
   * @param {string} rules.kind A class for the looks.
   * @param {boolean} [rules.levels] Points have an opacity, and are dragged up and down too.
   * @param {boolean} [rules.pressAdds] If not, pressing beside the points moves the nearest.
   * @param {number} [rules.least] Points can be removed while there are more than this.
   * @param {() => void} [rules.onSelect]
   */
  constructor(binding, rules) {
    this.binding = binding;
    this.rules = rules;
    /** @type {Points} */
    this.points = [];
    this.selected = 0;
    this.scale = scaleOver([0, 1]);
    this.reach = [0, 1];
    /** @type {{pointer: number, x: number, y: number, last: PointerEvent}|null} */
    this.drag = null;

    this.bars = div('bars');
    /** For the owner to colour. */
    this.paint = div('paint');
    this.marks = div('marks');
    this.field = div('field', this.bars, this.paint, this.marks);
    this.field.id = `${binding.id}-strip`;
    this.ends = [span(''), span('')];
    this.element = div(`strip ${rules.kind}`, this.field, div('ends', ...this.ends));

    this.showMarks = keyedList(this.marks, (/** @type {number} */ index) => this.mark(index));
    /** @type {(histogram: Histogram|null, range: number[], log: boolean) => void} */
    this.showBars = onNew((histogram, range, log) => {
      this.bars.style.clipPath =
          areaBelow(histogram ? outlineOf(histogram, scaleOver(range, log)) : []);
    });
    this.field.addEventListener('pointerdown', event => this.press(event));
    this.field.addEventListener('pointermove', event => this.follow(event));
    this.field.addEventListener('lostpointercapture', () => this.drag = null);
  }

  /**
   * While a point is dragged, neither the points nor the axis change under the hand.
   * @param {Points} points
   * @param {Histogram|null} histogram
   * @param {boolean} log
   */
  show(points, histogram, log = false) {
    if (this.drag) return;
    const values = points.map(point => point[0]);
    const shown = rangeOf([...values, ...histogram ? tellingRange(histogram) : []]);
    this.points = points;
    this.reach = rangeOf([...values, ...histogram ? histogram.range : []]);
    if (log && shown[0] <= 0) this.reach[0] = shown[0] = values[0] / 10;
    this.scale = scaleOver(shown[0] <= shown[1] ? shown : [0, 1], log);
    this.showBars(histogram, shown, log);
    [this.scale.low, this.scale.high].forEach((end, i) => setText(this.ends[i], formatNumber(end)));
    this.select(this.selected);
  }

  get mayRemove() {
    return this.rules.least !== undefined && this.points.length > this.rules.least;
  }

  /** @param {number} index */
  select(index) {
    this.selected = clamp(index, 0, this.points.length - 1);
    this.showMarks(indices(this.points));
    if (this.rules.onSelect) this.rules.onSelect();
  }

  /** @param {number[]} point Replaces the selected one, and stays between its neighbours. */
  place([value, ...rest]) {
    const [below, above] = [this.points[this.selected - 1], this.points[this.selected + 1]];
    const point =
        [clamp(value, below ? below[0] : -Infinity, above ? above[0] : Infinity), ...rest];
    this.commit(this.points.map((old, i) => i === this.selected ? point : old), this.selected);
  }

  /** @param {number} value Takes the selected point there, past others if need be. */
  jumpTo(value) {
    const point = [value, ...this.points[this.selected].slice(1)];
    this.insert(point, this.points.filter((_, i) => i !== this.selected));
  }

  /** @param {number} value By default, in the middle of the widest gap. */
  add(value = this.widestGap()) {
    this.insert([value, ...this.points.length ? interpolate(this.points, value) : []], this.points);
  }

  remove() {
    if (!this.mayRemove) return;
    this.commit(this.points.filter((_, i) => i !== this.selected), this.selected);
  }

  /**
   * @private
   * @param {number[]} point
   * @param {Points} others
   */
  insert(point, others) {
    const index = others.filter(other => other[0] <= point[0]).length;
    this.commit([...others.slice(0, index), point, ...others.slice(index)], index);
  }

  /**
   * @private
   * @param {Points} points
   * @param {number} selected
   */
  commit(points, selected) {
    this.points = points;
    this.select(selected);
    this.binding.change(points);
  }

  /** @private */
  widestGap() {
    const edges = [0, ...this.points.map(point => this.scale.position(point[0])), 1];
    const gaps = edges.slice(1).map((edge, i) => edge - edges[i]);
    const widest = gaps.indexOf(Math.max(...gaps));
    return this.valueAt(edges[widest] + gaps[widest] / 2);
  }

  /**
   * A drag past the strip's end goes on as far as the data does.
   * @private
   * @param {number} x
   */
  valueAt(x) {
    const {value} = this.scale;
    return clamp(
        tidy(value(x), value(x + 0.5) - value(x - 0.5) || 0), this.reach[0], this.reach[1]);
  }

  /**
   * @private
   * @param {number[]} point
   */
  placeOf(point) {
    return {x: this.scale.position(point[0]), y: this.rules.levels ? heightOf(point[1]) : 0};
  }

  /**
   * @private
   * @param {{x: number, y: number}} place
   */
  moveTo({x, y}) {
    const level = tidy(clamp(y, 0, 1) ** 2, 1);
    this.place(
        [this.valueAt(x), ...this.rules.levels ? [level] : this.points[this.selected].slice(1)]);
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  press(event) {
    if (event.button !== 0 || this.drag || this.points.length === 0) return;
    event.preventDefault();
    const box = this.field.getBoundingClientRect();
    const place = {
      x: (event.clientX - box.left) / box.width,
      y: (box.bottom - event.clientY) / box.height
    };
    const distances = this.points.map(point => this.placeOf(point)).map(({x, y}) => {
      const across = this.rules.levels ? (y - place.y) * box.height : 0;
      return Math.hypot((x - place.x) * box.width, across);
    });
    const nearest = Math.min(...distances);
    const [first, last] = [distances.indexOf(nearest), distances.lastIndexOf(nearest)];
    const hit = nearest < (event.pointerType === 'touch' ? 22 : 9);
    if (!hit && this.rules.pressAdds) {
      this.add(this.valueAt(place.x));
    } else {
      // Of points in one place, take the one that is free to go to the pointer's side.
      this.select(place.x > this.placeOf(this.points[first]).x ? last : first);
    }
    this.drag = {
      ...hit ? this.placeOf(this.points[this.selected]) : place,
      pointer: event.pointerId,
      last: event
    };
    if (!hit) this.moveTo(place);
    this.field.setPointerCapture(event.pointerId);
    /** @type {HTMLElement} */ (this.marks.children[this.selected]).focus({preventScroll: true});
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  follow(event) {
    const {drag} = this;
    if (!drag || drag.pointer !== event.pointerId) return;
    const gain = event.shiftKey ? FINE : 1;
    drag.x += gain * (event.clientX - drag.last.clientX) / this.field.clientWidth;
    drag.y -= gain * (event.clientY - drag.last.clientY) / this.field.clientHeight;
    drag.last = event;
    this.moveTo(drag);
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  pressKey(event) {
    const step = 0.01 * (event.shiftKey ? FINE : 1);
    const right = Number(event.key === 'ArrowRight') - Number(event.key === 'ArrowLeft');
    const up = Number(event.key === 'ArrowUp') - Number(event.key === 'ArrowDown');
    if (right || up) {
      const {x, y} = this.placeOf(this.points[this.selected]);
      this.moveTo({x: x + step * (this.rules.levels ? right : right + up), y: y + 2 * step * up});
    } else if (event.key === 'Delete' || event.key === 'Backspace') {
      this.remove();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @private
   * @param {number} index
   */
  mark(index) {
    const element = button({
      class: 'mark',
      role: 'slider',
      'aria-label': `${this.binding.label} point ${index + 1}`,
      onfocus: () => this.select(index),
      onkeydown: event => this.pressKey(event),
    });
    const show = () => {
      const point = this.points[index];
      const {x, y} = this.placeOf(point);
      Object.assign(element.style, {left: percent(clamp(x, 0, 1)), bottom: percent(y)});
      if (point.length === 4) element.style.setProperty('--mark', hexOf(point.slice(1)));
      element.classList.toggle('selected', index === this.selected);
      element.setAttribute('aria-valuemin', String(this.reach[0]));
      element.setAttribute('aria-valuemax', String(this.reach[1]));
      element.setAttribute('aria-valuenow', String(point[0]));
    };
    return {element, show};
  }
}
