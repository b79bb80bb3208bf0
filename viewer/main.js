import {Connection} from './link/connection.js';
import {Viewport} from './viewport/viewport.js';

const connection = new Connection();
const container = /** @type {HTMLElement} */ (document.getElementById('viewport'));
Object.assign(window, {weft: {connection, viewport: new Viewport(container, connection)}});
