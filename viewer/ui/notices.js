// What the page has to say: errors, notes, progress, and the state of the link.

import {iconButton} from './buttons.js';
import {div, el, part, setText, span} from './dom.js';
import {icon} from './icons.js';

const LIFE_MS = {
  note: 6000,
  error: 20000
};

/** @type {Record<import('../protocol').ConnectionEvents['link'], (reason: string) => string>} */
const LINK_TEXTS = {
  open: () => '',
  lost: () => 'No connection to the server. Reconnecting… Your scene and view are kept.',
  full: reason => `${reason} Waiting for one to leave…`,
  refused: reason => `The server refuses this link. ${reason}`,
};

/** @param {string} text */
const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Shows a message in place of the last one of its kind, so that a drag cannot pile them up.
 * @param {'note'|'error'} kind
 * @param {string} text The first line is the matter, and any others are advice.
 */
export function tell(kind, text) {
  // The server names the place as in a scene file, which means little here.
  const [matter, ...advice] = text.replace(/^layers\[\d+\]\./, '').split(/\n\s*/);
  const toast =
      div(`toast ${kind}`, ...kind === 'error' ? [icon('warning')] : [],
          div('stack tight', span('', matter), ...advice.map(line => span('quiet', line))),
          iconButton('close', 'Dismiss', {onclick: () => toast.remove()}));
  part(`${kind}s`).replaceChildren(toast);
  setTimeout(() => toast.remove(), LIFE_MS[kind]);
}

/** @param {import('../link/connection.js').Connection} connection */
export function showNotices(connection) {
  const [banner, activity, curtain] = ['banner', 'activity', 'curtain'].map(part);
  const [task, bar] = [span(''), el('progress', {'aria-label': 'Progress'})];
  activity.append(task, bar);
  connection.on('note', ({text}) => tell('note', text));
  connection.on('error', ({text}) => tell('error', text));
  connection.on('progress', progress => {
    activity.hidden = !progress.task;
    setText(task, sentence(progress.task));
    bar.value = progress.fraction;
  });
  connection.on('link', link => {
    setText(banner, LINK_TEXTS[link](connection.reason));
    banner.className = link;
    activity.hidden = true;
  });
  connection.on('welcome', () => setText(curtain, 'Opening the data…'));
  connection.on('frame', () => curtain.hidden = true);
}
