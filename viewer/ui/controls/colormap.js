import {button, dropDown, iconButton} from '../buttons.js';
import {div, setPressed, setText, span} from '../dom.js';
import {icon} from '../icons.js';
import {gradient, paletteOf, reversed, reversedName} from '../model/colors.js';

import {editableStops} from './values.js';

/** @type {import('../types').Control<import('../model/layer.js').Layer>} */
export function colormap({id, label, change}, layer) {
  const {colormaps} = layer.store.welcome;
  const [preview, name] = [span('ramp'), span('name')];
  const opener = button({id, class: 'picker', 'aria-label': label}, preview, name, icon('chevron'));
  const items = Object.keys(colormaps).filter(map => !map.endsWith('_r')).map(map => {
    const ramp = span('ramp');
    ramp.style.background = gradient(colormaps[map]);
    return button({id: `${id}-${map}`, class: 'item', onclick: () => change(map)}, ramp, map);
  });
  const own = button(
      {id: `${id}-own`, class: 'item', onclick: () => change(editableStops(layer))},
      'Edit the colours…');
  const reverse = iconButton('flip', 'Reverse the colour map', {id: `${id}-reverse`});
  reverse.addEventListener('click', () => {
    const {name: map, stops, scale} = paletteOf(layer);
    change(
        map ? reversedName(map) :
              reversed(stops).map(([position, ...rgb]) => [scale.value(position), ...rgb]));
  });
  return {
    element: div('line', opener, dropDown(opener, ...items, own), reverse),
    show() {
      const {name: map = '', stops} = paletteOf(layer);
      preview.style.background = gradient(stops);
      setText(name, map.replace(/_r$/, '') || 'custom');
      setPressed(reverse, map.endsWith('_r'));
    },
  };
}
