import {button, dropDown} from '../buttons.js';
import {div, el, keyedList, part, setPressed, setText, span} from '../dom.js';
import {icon} from '../icons.js';
import {tell} from '../notices.js';

/** @typedef {import('../model/store.js').Store} Store */
/** @typedef {import('../../protocol').Client} Client */

const NAME_KEY = 'weft-name';
/** The server takes 100 bytes. */
const LONGEST_NAME = 32;

/** @param {import('../../link/connection.js').Connection} connection */
function nameBox(connection) {
  const box = el('input', {
    id: 'own-name',
    'aria-label': 'Your name',
    placeholder: 'Your name',
    maxlength: LONGEST_NAME,
    autocomplete: 'off'
  });
  box.addEventListener('change', () => connection.settings({name: box.value.trim()}));
  try {
    box.value = localStorage.getItem(NAME_KEY) || '';
    box.addEventListener('change', () => localStorage.setItem(NAME_KEY, box.value));
  } catch (error) {
    // The browser forbids storage, so the name lasts as long as the page.
  }
  if (box.value) connection.settings({name: box.value.trim()});
  return box;
}

/** @param {string} token */
function viewOnlyLink(token) {
  const address = new URL(location.href);
  address.searchParams.set('token', token);
  const box =
      el('input',
         {id: 'view-link', readonly: true, value: address.href, 'aria-label': 'View-only link'});
  const copy = async () => {
    box.select();
    // Over plain HTTP, pages other than localhost's have no clipboard.
    const copied = navigator.clipboard &&
        await navigator.clipboard.writeText(box.value).then(() => true, () => false);
    tell(
        'note',
        copied ? 'The view-only link is copied.' :
                 'The view-only link is selected: copy it with Ctrl+C.');
  };
  return div(
      'stack divided', span('quiet', 'A link for those who may look, but not edit'),
      div('line', box,
          button(
              {
                id: 'copy-view-link',
                class: 'small',
                'aria-label': 'Copy the view-only link',
                onclick: copy
              },
              'Copy')));
}

/** @param {Store} store */
export function peopleMenu(store) {
  const {connection} = store;
  /** @type {Map<number|null, Client>} */
  let clients = new Map();
  /** @param {number|null} id */
  const nameOf = id => (clients.get(id) || {name: ''}).name || `Guest ${id}`;

  const list = el('ul', {id: 'people-list', 'aria-label': 'People here'});
  const showList = keyedList(list, (/** @type {number} */ id) => {
    const [name, role] = [span('name'), span('quiet')];
    const follow = button(
        {
          id: `follow-${id}`,
          class: 'small',
          onclick: () => connection.follow(connection.following === id ? null : id)
        },
        'Follow');
    const show = () => {
      const {may_edit: mayEdit, follows, drives} = /** @type {Client} */ (clients.get(id));
      follow.hidden = id === store.welcome.client;
      follow.setAttribute('aria-label', `Follow ${nameOf(id)}`);
      setPressed(follow, connection.following === id);
      setText(name, nameOf(id));
      setText(role, [
        follow.hidden && 'you', !mayEdit && 'view only', drives && 'drives the wall',
        follows !== null && `follows ${nameOf(follows)}`
      ].filter(Boolean).join(', '));
    };
    return {element: el('li', {class: 'line'}, div('stack tight grow', name, role), follow), show};
  });

  const count = span('');
  const opener = button(
      {id: 'people', class: 'tool', 'aria-label': 'People', title: 'People'}, icon('people'),
      count);
  const token = store.welcome.view_token;
  const menu = dropDown(
      opener,
      div('stack padded', nameBox(connection), list, ...token ? [viewOnlyLink(token)] : []));
  const followed = span('');
  part('following')
      .append(
          followed,
          button(
              {id: 'stop-following', class: 'small', onclick: () => connection.follow(null)},
              'Stop'));

  const show = () => {
    showList([...clients.values()].map(client => client.id));
    setText(count, clients.size > 1 ? String(clients.size) : '');
    setText(followed, `Following ${nameOf(connection.following)}`);
    part('following').hidden = connection.following === null;
  };
  connection.on('follow', show);
  connection.on('clients', message => {
    clients = new Map(message.clients.map(client => [client.id, client]));
    show();
  });
  return [opener, menu];
}
