import {length} from '../../viewport/vectors.js';
import {iconButton, titleBar} from '../buttons.js';
import {factList} from '../controls/form.js';
import {part, setText, span} from '../dom.js';
import {LAYER_TYPES} from '../layers/types.js';
import {formatNumber} from '../numbers.js';

/** @typedef {import('../../protocol').Answers['pick']} Hit */

/** @type {(values: (number|null)[]) => string} */
const listed = values =>
    values.map(value => value === null ? 'none' : formatNumber(value, 5)).join(', ');

/** @param {import('../../protocol').FieldValues} field */
function factsOf({name, values}) {
  const isVector = values.length === 3 && !values.includes(null);
  const size = isVector ? [[`|${name}|`, listed([length(/** @type {any} */ (values))])]] : [];
  return [[name, listed(values)], ...size];
}

/**
 * Shows the position and values of what is clicked.
 * @param {import('../model/store.js').Store} store
 * @returns {() => import('./handles.js').Grip[]} Its marker.
 */
export function buildReading(store) {
  const card = part('reading');
  const facts = factList('reading-values');
  const source = span('quiet grow');
  /** @type {Hit} */
  let hit = null;
  let clicks = 0;

  /** @param {Hit} latest */
  const show = latest => {
    hit = latest;
    card.hidden = !hit;
    store.changed();
    if (!hit) return;
    const {time, times} = store.state;
    const layer = store.layer(hit.layer);
    const when = time !== null && times.length > 1 ? `t = ${formatNumber(time, 6)}` : '';
    setText(source, [layer && LAYER_TYPES[layer.type].label, when].filter(Boolean).join(', '));
    facts.show([['Position', listed(hit.position)], ...hit.fields.flatMap(factsOf)]);
  };
  card.append(
      titleBar(
          'Point', iconButton('close', 'Close the reading', {onclick: () => show(null)}), source),
      facts.element);
  store.viewport.on('pick', async ({pixel}) => {
    const click = ++clicks;
    const answer = await store.ask({type: 'pick', pixel});
    if (click === clicks) show(answer || null);
  });
  return () => hit ? [{handle: {id: 'reading', kind: 'marker', position: hit.position}}] : [];
}
