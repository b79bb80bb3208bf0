import {button, iconButton} from '../buttons.js';
import {setPressed} from '../dom.js';

/** Standard views by their labels. */
const VIEWS = {
  '+X': '+x',
  '−X': '-x',
  '+Y': '+y',
  '−Y': '-y',
  '+Z': '+z',
  '−Z': '-z',
  'Iso': 'iso'
};

/** @param {import('../model/store.js').Store} store */
export function cameraButtons(store) {
  const {viewport} = store;
  const isOrthographic = () => Boolean(viewport.camera && viewport.camera.orthographic);
  const views = Object.entries(VIEWS).map(([label, name]) => {
    const title = name === 'iso' ? 'Look from a corner' : `Look from ${label}`;
    const onclick = () =>
        viewport.setCamera({...store.welcome.views[name], orthographic: isOrthographic()});
    return button(
        {
          id: `view-${name.replace('+', 'plus-').replace(/^-/, 'minus-')}`,
          class: 'tool',
          title,
          'aria-label': title,
          onclick
        },
        label);
  });
  const fit = iconButton('fit', 'Fit all in view', {id: 'fit', onclick: () => viewport.fit()});
  const orthographic = iconButton(
      'orthographic', 'Orthographic',
      {id: 'orthographic', onclick: () => viewport.setOrthographic(!isOrthographic())});
  viewport.on('frame', () => setPressed(orthographic, isOrthographic()));
  return {views, fit, orthographic};
}
