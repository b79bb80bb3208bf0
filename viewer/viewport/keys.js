import {radians} from './vectors.js';

export const keysHelp = 'Arrow keys turn the scene, and with Shift move it. ' +
    'Plus and minus zoom. Alt makes the steps finer.';

/** @type {Record<string, number[]>} */
const arrows = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1]
};
/** @type {Record<string, number>} */
const zooms = {
  '+': 1,
  '=': 1,
  '-': -1,
  '_': -1
};

/**
 * @param {KeyboardEvent} event
 * @param {import('./navigation.js').Navigation} navigation
 */
export function navigateByKey(event, navigation) {
  const {key, shiftKey, altKey, ctrlKey, metaKey} = event;
  if (ctrlKey || metaKey || !(key in arrows || key in zooms)) return;
  event.preventDefault();
  const step = altKey ? 0.2 : 1;
  if (key in zooms)
    navigation.zoom(1.2 ** (step * zooms[key]));
  else if (shiftKey)
    navigation.pan(arrows[key].map(way => way * step * navigation.lens.size[1] / 20));
  else
    navigation.orbit(arrows[key].map(way => way * step * radians(5)));
}
