import {button, dialog, dropDown} from '../buttons.js';
import {form, objectTarget} from '../controls/form.js';
import {choice, number, numbers} from '../controls/inputs.js';
import {div, download, setText, span} from '../dom.js';
import {icon} from '../icons.js';
import {nameOfData} from '../model/fields.js';
import {SAMPLE_OPTIONS} from '../scene_panel.js';

/** @typedef {import('../model/store.js').Store} Store */
/** @typedef {import('../../protocol').Size} Size */

/**
 * A file name that begins like the data's.
 * @param {Store} store
 * @param {string} ending
 */
export function fileName({state: {data}}, ending) {
  return `${data.length ? nameOfData(data[0].spec).replace(/(.)\..*/, '$1') : 'weft'}${ending}`;
}

/**
 * @param {Size} size Of the view.
 * @returns {import('../types').Option[]}
 */
function sizeOptions([width, height]) {
  return [
    {value: [width, height], label: 'As on screen'},
    {value: [2 * width, 2 * height], label: 'Twice the screen'},
    {value: [4 * width, 4 * height], label: 'Four times the screen'},
    {value: [1920, 1080], label: 'Full HD'},
    {value: [3840, 2160], label: '4K'},
    {value: [7680, 4320], label: '8K'},
  ];
}

/**
 * @param {Store} store
 * @returns {() => void} Opens it.
 */
function pictureDialog(store) {
  const {picture_side: mostSide, picture_pixels: mostPixels} = store.welcome.limits;
  /** @type {import('../types').Keys} */
  let wanted = {};
  let busy = false;
  const target = objectTarget(() => wanted, keys => {
    wanted = keys;
    show();
  });
  const rows = form(
      [
        {
          key: 'preset',
          label: 'Size',
          control: choice(
              () => [...sizeOptions(store.viewport.size), {value: wanted.size, label: 'As typed'}]),
          required: true,
          read: () => wanted.size,
          write: size => ({size})
        },
        {
          key: 'size',
          label: 'Pixels',
          control: numbers(['width', 'height'], number({least: 1, whole: true})),
          required: true
        },
        {
          key: 'samples',
          label: 'Anti-aliasing',
          control: choice(SAMPLE_OPTIONS),
          usual: null,
          required: true
        },
      ],
      target, 'picture');
  const remark = span('quiet grow');
  const save = button({id: 'picture-save', class: 'primary'}, 'Save PNG');
  const element =
      dialog('picture-dialog', 'Save a picture', rows.element, div('line footer', remark, save));

  function show() {
    const [width, height] = wanted.size;
    const tooLarge = Math.max(width, height) > mostSide || width * height > mostPixels;
    const limit =
        `At most ${mostSide} pixels a side, and ${Math.floor(mostPixels / 1e6)} million in all.`;
    rows.show();
    save.disabled = tooLarge || busy;
    setText(remark, tooLarge ? limit : busy ? 'Drawing…' : '');
  }
  save.addEventListener('click', async () => {
    busy = true;
    show();
    const picture =
        await store.ask({type: 'picture', size: wanted.size, samples: wanted.samples || undefined});
    busy = false;
    element.close();
    if (picture) download(picture, fileName(store, '.png'));
  });
  return () => {
    target.set({size: wanted.size || store.viewport.size});
    element.showModal();
  };
}

/** @param {Store} store */
export function saveMenu(store) {
  const savePicture = pictureDialog(store);
  const saveScene = async () => {
    const text = await store.ask({type: 'scene'});
    if (text) download(new Blob([text], {type: 'application/json'}), fileName(store, '.json'));
  };
  const opener = button(
      {id: 'save', class: 'tool', 'aria-label': 'Save'}, icon('download'), span('word', 'Save'));
  const menu = dropDown(
      opener,
      button(
          {id: 'save-picture', class: 'item', onclick: savePicture},
          div('stack tight', 'Picture…', span('quiet', 'A PNG of any size'))),
      button(
          {id: 'save-scene', class: 'item', onclick: saveScene},
          div('stack tight', 'Scene', span('quiet', 'A file that weft render replays'))));
  store.watch(() => opener.disabled = !store.online);
  return [opener, menu];
}
