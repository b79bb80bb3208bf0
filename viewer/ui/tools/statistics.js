import {iconButton, titleBar} from '../buttons.js';
import {factList} from '../controls/form.js';
import {div, el, part, setPressed, setText, span, svg, UNIT_SQUARE} from '../dom.js';
import {counted, formatNumber} from '../numbers.js';

/** @typedef {import('../../protocol').Load} Load */

const REFRESH_MS = 500;
const MOST_BARS = 128;

/** @type {(time: number|null|undefined) => string} */
const milliseconds = time =>
    typeof time === 'number' ? `${time.toFixed(time < 10 ? 1 : 0)} ms` : '–';

/** @type {(bits: number|undefined) => string} */
const bitRate = (bits = 0) =>
    bits >= 1e6 ? `${formatNumber(bits / 1e6, 3)} Mbit/s` : `${Math.round(bits / 1e3)} kbit/s`;

/** @param {import('../../protocol').Statistics} now */
function factsOf(now) {
  return [
    ['Frame rate', `${now.framesASecond.toFixed(now.framesASecond < 10 ? 1 : 0)}/s`],
    ['Latency', milliseconds(now.latencyMs)],
    ['Bit rate', bitRate(now.bitsASecond)],
    ['Round trip', milliseconds(now.round_trip_ms)],
    ['Frame', now.size ? now.size.join(' × ') : '–'],
    ['Drawing', milliseconds(now.draw_ms)],
    ['Coding', milliseconds(now.code_ms)],
    ['Decoding', milliseconds(now.decodeMs)],
    ['Encoder', `${now.encoder || '–'}${now.hybrid ? ', reprojected' : ''}`],
  ];
}

/** With more ranks than bars, a bar shows the rank of its group that renders longest. */
function loadBars() {
  /** @type {(Load & {rank: number})[]} */
  let bars = [];
  /** @type {number|null} */
  let hovered = null;
  const [render, composite] = ['series-0', 'series-idle'].map(name => svg('path', {class: name}));
  const named = {id: 'rank-loads', role: 'img', 'aria-label': 'The load of each rank'};
  const chart = svg('svg', {...named, ...UNIT_SQUARE}, composite, render);
  const [heading, detail] = [span(''), el('span', {id: 'rank-detail', class: 'quiet'})];
  /** @type {(loads: typeof bars) => typeof bars[0]} */
  const slowest = loads => loads.reduce((a, b) => b.render_ms > a.render_ms ? b : a);
  const describe = () => {
    const load = hovered === null ? slowest(bars) : bars[Math.floor(hovered * bars.length)];
    if (!load) return;
    const name = `${hovered === null ? 'Slowest: rank' : 'Rank'} ${load.rank}`;
    const times = [load.render_ms, load.composite_ms].map(milliseconds).join(' + ');
    setText(detail, `${name}\n${times}, ${counted(load.triangles, 'triangle')}`);
  };
  chart.addEventListener('pointermove', ({offsetX}) => {
    hovered = offsetX / chart.clientWidth;
    describe();
  });
  chart.addEventListener('pointerleave', () => {
    hovered = null;
    describe();
  });

  const keys =
      div('line', heading, span('grow'), span('key series-0'), 'render', span('key series-idle'),
          'composite');
  const element = div('stack divided loads', keys, chart, detail);
  /** @param {Load[]} loads */
  const show = loads => {
    element.hidden = loads.length === 0;
    if (element.hidden) return;
    const ranks = loads.map((load, rank) => ({...load, rank}));
    const group = Math.ceil(ranks.length / MOST_BARS);
    bars = Array.from(
        {length: Math.ceil(ranks.length / group)},
        (_, i) => slowest(ranks.slice(i * group, (i + 1) * group)));
    const totals = bars.map(bar => bar.render_ms + bar.composite_ms);
    const longest = Math.max(...totals) || 1;
    const width = Math.min((bars.length > 64 ? 1 : 0.85) / bars.length, 0.15);
    /** @type {(time: number, index: number) => string} */
    const outline = (time, index) =>
        `M${(index + 0.5) / bars.length - width / 2} 1V${1 - time / longest}h${width}V1z`;
    render.setAttribute('d', bars.map(bar => bar.render_ms).map(outline).join(''));
    composite.setAttribute('d', totals.map(outline).join(''));
    setText(heading, counted(loads.length, 'rank'));
    describe();
  };
  return {element, show};
}

/**
 * @param {import('../model/store.js').Store} store
 * @returns {HTMLButtonElement} Shows and hides them.
 */
export function buildStatistics({connection, viewport}) {
  const card = part('statistics');
  const [facts, loads] = [factList('statistics-values'), loadBars()];
  let timer = 0;
  const refresh = () => {
    const now = viewport.statistics();
    facts.show(factsOf(now));
    loads.show(now.loads || []);
  };
  const flip = () => {
    card.hidden = !card.hidden;
    setPressed(toggle, !card.hidden);
    connection.settings({statistics: !card.hidden});
    clearInterval(timer);
    if (!card.hidden) timer = setInterval(refresh, REFRESH_MS);
    refresh();
  };
  const toggle = iconButton(
      'statistics', 'Statistics',
      {id: 'statistics-toggle', 'aria-pressed': 'false', onclick: flip});
  card.append(
      titleBar('Statistics', iconButton('close', 'Close the statistics', {onclick: flip})),
      facts.element, loads.element);
  return toggle;
}
