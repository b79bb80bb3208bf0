import {Connection} from './link/connection.js';
import {part} from './ui/dom.js';
import {Store} from './ui/model/store.js';
import {showNotices, tell} from './ui/notices.js';
import {buildPage} from './ui/page.js';
import {Viewport} from './viewport/viewport.js';

const connection = new Connection();
const viewport = new Viewport(part('viewport'), connection);
/** @param {string} text */
const showError = text => tell('error', text);

showNotices(connection);
viewport.on('problem', ({text}) => showError(text));

/** @type {Store|null} */
let store = null;
connection.on('welcome', welcome => {
  if (store) return;
  store = new Store(connection, viewport, welcome, showError);
  buildPage(store);
});

// For tests, and for scripting from the browser's console.
Object.assign(window, {weft: {connection, viewport}});
