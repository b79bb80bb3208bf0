import {button} from './buttons.js';
import {factList, form, objectTarget, section} from './controls/form.js';
import {choice, color, segments, slider, toggle} from './controls/inputs.js';
import {div, el, indices, keyedList} from './dom.js';
import {hexOf} from './model/colors.js';
import {counted, formatNumber} from './numbers.js';


/** @typedef {import('./model/store.js').Store} Store */
/** @typedef {import('./types').Row<import('./types').Target>} Row */

const BACKGROUNDS = {
  White: [1, 1, 1],
  Grey: [0.85, 0.86, 0.88],
  Slate: [0.2, 0.23, 0.29],
  Black: [0, 0, 0]
};
const USUAL_STEREO = 3;

/** @type {import('./types').Option[]} */
export const SAMPLE_OPTIONS = [
  {value: null, label: 'Automatic'},
  ...[1, 2, 4, 8, 16, 64].map(value => ({value, label: `${counted(value, 'sample')} a pixel`})),
];

/** @type {import('./types').Control} */
function background(binding) {
  const free = color(binding);
  const presets = Object.entries(BACKGROUNDS).map(([name, rgb]) => {
    const preset = button({
      id: `${binding.id}-${name.toLowerCase()}`,
      class: 'preset',
      title: name,
      'aria-label': `${name} background`,
      onclick: () => binding.change(rgb)
    });
    preset.style.background = hexOf(rgb);
    return preset;
  });
  return {element: div('line', free.element, ...presets), show: free.show};
}

/** @type {Row[]} */
const SCENE_ROWS = [
  {key: 'background', label: 'Background', control: background, usual: [1, 1, 1]},
  {
    key: 'transparent',
    label: 'Transparent',
    hint: 'Saved pictures get no background',
    control: toggle,
    required: true
  },
  {
    key: 'annotations',
    label: 'Legends',
    hint: 'With the axes mark and the time',
    control: toggle,
    usual: true,
    required: true
  },
  {key: 'samples', label: 'Anti-aliasing', control: choice(SAMPLE_OPTIONS), usual: null},
];

/** @type {Row[]} */
const STREAM_ROWS = [
  {
    key: 'mode',
    label: 'In motion',
    hint: 'At rest the picture is always lossless',
    control: segments({auto: 'Adaptive', lossless: 'Lossless'}),
    usual: 'auto',
    required: true,
  },
  {
    key: 'stereo',
    label: 'Stereo',
    hint: 'The two eyes side by side',
    control: toggle,
    required: true,
    write: on => ({stereo: on ? USUAL_STEREO : 0})
  },
  {
    key: 'eyes',
    label: 'Eye angle',
    hint: 'In degrees. A negative angle swaps the eyes',
    control: slider([0.5, 10], {least: -30, most: 30}),
    required: true,
    when: settings => Boolean(settings.get('stereo')),
    read: settings => settings.get('stereo'),
    write: stereo => ({stereo}),
  },
];

/** @param {import('../protocol').DataState} data */
function factsOf({spec, format, cells, bounds, fields, patches, zones}) {
  return [
    ['Path', typeof spec === 'string' ? spec : spec.path],
    ['Format', format],
    ['Cells', cells.toLocaleString('en')],
    ...[...'xyz'].map(
        (axis,
         i) => [axis, `${formatNumber(bounds[2 * i])} to ${formatNumber(bounds[2 * i + 1])}`]),
    ['Fields', [...new Set(fields.map(field => field.name))].join(', ')],
    ['Patches', patches.length ? String(patches.length) : ''],
    ['Zones', zones.length ? String(zones.length) : ''],
  ].filter(([, value]) => value);
}

/** @param {Store} store */
export function scenePanel(store) {
  const {connection} = store;
  const scene = form(SCENE_ROWS, store.scene, 'scene');
  const stream = form(
      STREAM_ROWS,
      objectTarget(() => connection.chosenSettings, settings => connection.settings(settings)),
      'stream');
  const shared = el('fieldset', {'aria-label': 'The scene'}, scene.element);
  const sources = div('');
  const showSources = keyedList(sources, (/** @type {number} */ index) => {
    const facts = factList(`data-${index}`);
    return {
      element: section('Data', facts.element),
      show: () => facts.show(factsOf(store.state.data[index]))
    };
  });
  connection.on('settings', () => store.changed());
  store.watch(() => {
    shared.disabled = !store.mayEdit;
    scene.show();
    stream.show();
    showSources(indices(store.state.data));
  });
  return [
    section('Picture, for everyone', shared), section('Stream, for you', stream.element), sources
  ];
}
