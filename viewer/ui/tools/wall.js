import {iconButton} from '../buttons.js';
import {setPressed} from '../dom.js';

/**
 * The button by which one's own camera becomes the wall's.
 * @param {import('../model/store.js').Store} store
 */
export function driveButton({connection, welcome}) {
  const element = iconButton(
      'wall', 'Drive the wall with your camera',
      {id: 'drive', onclick: () => connection.drive(!connection.isDriving)});
  element.hidden = !welcome.wall || !welcome.may_edit;
  const show = () => {
    element.disabled = element.hidden || !connection.isOpen;
    setPressed(element, connection.isDriving);
  };
  connection.on('clients', show);
  connection.on('link', show);
  return element;
}
