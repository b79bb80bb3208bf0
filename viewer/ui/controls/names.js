import {button} from '../buttons.js';
import {div, el, keyedList, onNew, setText, span} from '../dom.js';
import {wildcardTest} from '../wildcards.js';

const MOST_LISTED = 500;

/**
 * Picks among many names. Its value is a list of names and wildcards, or null for no choice.
 * @template T
 * @param {(target: T) => string[]} namesOf
 * @param {string} unchosen What no choice means.
 * @returns {import('../types').Control<T>}
 */
export const namePicker = (namesOf, unchosen) => ({id, label, change}, target) => {
  /** @type {string[]} */
  let patterns = [];
  /** @type {Set<string>} */
  let ticked = new Set();
  /** @type {string[]} Patterns that fit no name, which is how groups of patches look. */
  let groups = [];

  const search = el('input', {
    id,
    type: 'search',
    placeholder: 'Search, or a wildcard such as wall*',
    'aria-label': `Search the ${label.toLowerCase()}`,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  const query = () => search.value.trim();
  const isWildcard = () => /[*?[]/.test(query());
  const found = () => [...groups, ...namesOf(target)].filter(
      isWildcard() ? wildcardTest(query()) :
                     name => name.toLowerCase().includes(query().toLowerCase()));

  /** @param {string[]} list */
  const commit = list => change(list.length ? [...new Set(list)] : null);
  /** @param {string[]} names Wildcards that cover none of them stay as they are. */
  const untick = names => commit(patterns.flatMap(pattern => {
    const fits = wildcardTest(pattern);
    return names.some(fits) ? namesOf(target).filter(name => fits(name) && !names.includes(name)) :
                              [pattern];
  }));
  // Text that finds nothing may name a group, which only the server knows.
  const sought = () => query() && (isWildcard() || found().length === 0) ? [query()] : found();
  /** @type {(name: string, title: string, onclick: () => void) => HTMLButtonElement} */
  const action = (name, title, onclick) =>
      button({id: `${id}-${name.toLowerCase()}`, class: 'small', title, onclick}, name);
  const actions = [
    action('Only', 'Tick what is listed, and nothing else', () => commit(sought())),
    action('Tick', 'Tick what is listed', () => commit([...patterns, ...sought()])),
    action('Untick', 'Untick what is listed', () => untick(found())),
  ];

  const list = el('div', {id: `${id}-list`, class: 'names', role: 'group', 'aria-label': label});
  const showList = keyedList(list, (/** @type {string} */ name) => {
    const box = el('input', {type: 'checkbox'});
    box.addEventListener(
        'change', () => box.checked ? commit([...patterns, name]) : untick([name]));
    return {
      element: el('label', {title: name}, box, span('', name)),
      show: () => box.checked = ticked.has(name)
    };
  });
  const summary = span('quiet grow');
  const refresh = () => {
    const names = found();
    showList(names.slice(0, MOST_LISTED));
    const chosen = patterns.length ? `${ticked.size} of ${namesOf(target).length}` : unchosen;
    setText(summary, names.length > MOST_LISTED ? `${chosen}; ${MOST_LISTED} listed` : chosen);
  };
  search.addEventListener('input', refresh);
  search.addEventListener('keydown', ({key}) => key === 'Enter' && commit(sought()));

  const showChoice = onNew((/** @type {string[]} */ latest, /** @type {string[]} */ names) => {
    patterns = latest;
    const exact = new Set(names);
    const fitting = patterns.map(
        pattern => exact.has(pattern) ? [pattern] : names.filter(wildcardTest(pattern)));
    groups = patterns.filter((_, i) => fitting[i].length === 0);
    ticked = new Set([...groups, ...fitting.flat()]);
    refresh();
  });
  return {
    element: div('stack', search, list, div('line', summary, ...actions)),
    show: value => showChoice([value || []].flat(), namesOf(target)),
  };
};
