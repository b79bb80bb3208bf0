import {choice} from '../controls/inputs.js';
import {defaultsFor} from '../model/edits.js';

import {OPACITY, positive, SHADE, share} from './rows.js';

/** @type {Record<string, string>} */
const QUANTITIES = {
  velocity: 'Velocity along the ray',
  stress: 'Stress along the ray',
  pressure: 'Pressure at the wall',
  wall_stress: 'Stress at the wall',
  length: 'Length in fluid',
  distance: 'Depth of the wall',
};

/** @type {import('../types').LayerType} */
export const RAYS = {
  label: 'Rays',
  hint: 'What each line of sight finds in the fluid',
  suits: data => data.kind === 'lattice',
  describe: layer => QUANTITIES[layer.get('show')] || '',
  shape: [
    {
      key: 'show',
      label: 'Show',
      control: choice([
        {value: 'auto', label: 'Automatic'},
        ...Object.entries(QUANTITIES).map(([value, label]) => ({value, label})),
      ]),
      usual: 'auto',
      write: show => ({...defaultsFor(['color', 'component', 'colormap', 'range', 'log']), show}),
    },
    {key: 'fog', label: 'Fog', hint: 'How much fades with depth', control: share, usual: 0},
  ],
  style: [
    OPACITY,
    SHADE,
    {
      key: 'unit_distance',
      label: 'Unit length',
      hint: 'The distance over which the opacity holds',
      control: positive
    },
  ],
};
