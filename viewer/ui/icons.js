import {svg} from './dom.js';

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  add: 'M8 3v10M3 8h10',
  check: 'M3 8.5l3.5 3.5L13 4.5',
  chevron: 'M4.5 6.5L8 10l3.5-3.5',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  download: 'M8 2v8M4.5 7L8 10.5 11.5 7M2.5 11.5v2h11v-2',
  eye: 'M1.5 8Q4 3.5 8 3.5T14.5 8Q12 12.5 8 12.5T1.5 8zM6 8a2 2 0 104 0a2 2 0 10-4 0',
  eyeShut: 'M1.5 6.5Q4 10.5 8 10.5t6.5-4M8 10.5V13M4.5 9.7L3 12M11.5 9.7L13 12',
  facing: 'M2 5h8v6.5H2zM10 7.5l4-2v5.5l-4-2',
  fit: 'M2 5.5V2h3.5M10.5 2H14v3.5M14 10.5V14h-3.5M5.5 14H2v-3.5M6 6h4v4H6z',
  flip: 'M2.5 5.5h11L11 3M13.5 10.5h-11L5 13',
  handles: 'M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2',
  help:
      'M1.5 8a6.5 6.5 0 1013 0a6.5 6.5 0 10-13 0M6.2 6.3C6.2 4 9.9 4 9.9 6.3 9.9 7.7 8 7.6 8 9.2M8 11.4v.1',
  next: 'M4 3.5v9L10 8zM12.5 3.5v9',
  orthographic: 'M2 5.5h8.5V14H2zM2 5.5L5.5 2H14v8.5L10.5 14M10.5 5.5L14 2',
  panel: 'M1.5 2.5h13v11h-13zM6 2.5v11',
  pause: 'M5.5 3v10M10.5 3v10',
  people:
      'M3.5 5a2.5 2.5 0 105 0a2.5 2.5 0 10-5 0M1.5 13.5c0-5 9-5 9 0M11 2.8c2 .7 2 3.7 0 4.4M12.5 10c1.3.6 2 1.8 2 3.5',
  play: 'M4.5 2.5v11l9-5.5z',
  plot: 'M2 2v12h12M4.5 11c2.5 0 1.5-6.5 4-6.5S11 9 14 8',
  previous: 'M12 3.5v9L6 8zM3.5 3.5v9',
  redo: 'M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3',
  remove: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9M6.7 7v4M9.3 7v4',
  reset: 'M3 2.5V6h3.5M3.2 6A5.2 5.2 0 113 9.5',
  statistics: 'M3 13.5V9M6.3 13.5v-11M9.7 13.5V6M13 13.5V10.5',
  undo: 'M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7',
  wall: 'M1.5 3h13v8h-13zM5.8 3v8M10.2 3v8M1.5 7h13M5 13.5h6',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',

  surface: 'M1.5 11.5Q3 4 6.5 3q3.5 2.5 8 1.5Q13 12 9.5 13q-3.5-2.5-8-1.5z',
  slice: 'M1.5 11L5 5.5h9.5L11 11zM8 1.5V8M8 13v1.5',
  isosurface: 'M2 9C1.5 4 6 1.5 10 2.5s5 5.5 2.5 9S2.5 14.5 2 9zM5.5 8.5c0-3 5-4 5-1s-5 4.5-5 1z',
  volume: 'M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7',
  rays: 'M5.5 2.5h5v11h-5zM1.5 8l13-4M1.5 8h13M1.5 8l13 4',
  clip: 'M2.5 13.5v-11h4l7 7v4zM10 2.5h.5M13 2.5h.5V3M13.5 5.5V6',
  threshold: 'M2 14V6h4V2h4v8h4v4zM6 6v8M2 10h8v4M6 6h4',
  glyphs: 'M2 8l5-5M4 3h3v3M8 14l6-6M10.5 8H14v3.5M2.5 13.5l2-2M11.5 4.5l2-2',
  streamlines: 'M1.5 4.5c4 0 4-2 6.5-2s2.5 2 6.5 2M1.5 8.5c4 0 4-2 6.5-2s2.5 2 6.5 2M1.5 13h13',
  pathlines: 'M2 13c7 0 9-3 7-6S3 8 7 9.5 12 6 13.5 3M11 3.8l2.5-1 .8 2.6',
  particles: 'M2.5 8h.5M6 5.5h.5M6.5 10h.5M9.5 3h.5M9.5 7.7h.5M10 12.5h.5M13 5h.5M13 10h.5',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = {class: `icon icon-${name}`, viewBox: '0 0 16 16', 'aria-hidden': 'true'};
  return svg('svg', attributes, svg('path', {d: PATHS[name]}));
}
