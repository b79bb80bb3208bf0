// The page of one screen of a wall. See docs/walls.md.

import {Connection} from '../link/connection.js';
import {part} from '../ui/dom.js';
import {watchSize} from '../viewport/sizing.js';

import {LockedScreen} from './locked_screen.js';

const canvas = /** @type {HTMLCanvasElement} */ (part('picture'));
const [waiting, label] = ['waiting', 'label'].map(part);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {alpha: false}));
const connection = new Connection();
const screen = new LockedScreen(connection, picture => context.drawImage(picture, 0, 0));

const query = new URLSearchParams(location.search);
const name = query.get('screen');
/** The window's, in device pixels. */
let room = [0, 0];
let reason = 'connecting';

/** One pixel for one, unless the window is too small. */
function layOut() {
  const size = [canvas.width, canvas.height];
  const scale = Math.min(1, room[0] / size[0], room[1] / size[1]) / devicePixelRatio;
  Object.assign(canvas.style, {width: `${size[0] * scale}px`, height: `${size[1] * scale}px`});
  const misfit = ` (${size.join('x')} in a window of ${room.join('x')})`;
  document.title = `${name}${String(size) === String(room) ? '' : misfit} – weft`;
}

function showState() {
  const {shown} = screen;
  canvas.hidden = !shown;
  waiting.hidden = Boolean(shown);
  label.hidden = !shown || !query.has('label');
  if (!shown) waiting.textContent = `${name}: ${reason}`;
  if (shown && !label.hidden) label.textContent = `${name} ${shown.frame}`;
  document.body.dataset.frame = shown ? String(shown.frame) : '';
}

screen.on('change', showState);
connection.on('welcome', welcome => {
  const [width, height] = /** @type {import('../protocol').Screen} */ (welcome.screen).size;
  Object.assign(canvas, {width, height});
  layOut();
});
connection.on('link', link => {
  const texts = {open: 'joining the wall', lost: 'no connection to the server'};
  reason = link === 'open' || link === 'lost' ? texts[link] : connection.reason;
  showState();
});
watchSize(document.body, size => {
  room = size;
  layOut();
});
addEventListener('dblclick', () => {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.documentElement.requestFullscreen();
});

// For tests, and for scripting from the browser's console.
Object.assign(window, {weft: {connection, screen}});
