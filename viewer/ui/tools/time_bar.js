import {changingFace, iconButton} from '../buttons.js';
import {track} from '../controls/inputs.js';
import {div, el, part, setText, span} from '../dom.js';
import {heldLook} from '../model/colors.js';
import {formatNumber} from '../numbers.js';

/** @typedef {import('../model/store.js').Store} Store */

/**
 * Makes a function that fixes automatic ranges, so that a colour means the same at every time.
 * It does so once for each quantity, and so respects a later return to automatic.
 * @param {Store} store
 */
function rangeHolder(store) {
  const held = new Set();
  return () => {
    for (const layer of store.layers) {
      const key = JSON.stringify([layer.id, layer.colored, layer.subject]);
      // A field that is the same everywhere has no range to keep yet.
      if (held.has(key) || (layer.colored && !layer.chosen.range)) continue;
      held.add(key);
      const look = heldLook(layer);
      if (Object.keys(look).length > 0) store.edits.set(layer.id, look);
    }
  };
}

/**
 * The step that is shown, or that one has asked for.
 * @param {Store} store
 */
function currentStep({scene, state: {times, time, playing}}) {
  const asked = times.indexOf(scene.get('time'));
  return asked >= 0 && !playing ? asked : times.findIndex(other => other === time);
}

/**
 * @param {Store} store
 * @returns {Record<'previous'|'play'|'next', HTMLButtonElement>}
 */
export function buildTimeBar(store) {
  const holdRanges = rangeHolder(store);
  /** @param {boolean} playing */
  const setPlaying = playing => store.connection.send({type: 'play', playing});
  /** @param {number} step */
  const goTo = step => {
    const {times, playing} = store.state;
    if (playing) setPlaying(false);
    holdRanges();
    store.edits.set(null, {time: times[(step + times.length) % times.length]});
    store.changed();
  };
  const previous = iconButton(
      'previous', 'Previous time',
      {id: 'time-previous', onclick: () => goTo(currentStep(store) - 1)});
  const next = iconButton(
      'next', 'Next time', {id: 'time-next', onclick: () => goTo(currentStep(store) + 1)});
  const play = iconButton('play', 'Play', {id: 'play'});
  const playFace = changingFace(play);
  play.addEventListener('click', () => {
    holdRanges();
    setPlaying(!store.state.playing);
  });
  const bar = track({id: 'time-slider', label: 'Time', change: goTo}, 1);
  const [time, count] = [el('output', {id: 'time-value', 'aria-live': 'off'}), span('quiet')];
  const controls =
      el('fieldset', {'aria-label': 'Time'}, previous, play, next, bar.element,
         div('readout', time, count));
  part('time-bar').append(controls);

  store.watch(() => {
    const {times, playing} = store.state;
    part('time-bar').hidden = times.length < 2;
    controls.disabled = !store.mayEdit || times.length < 2;
    const step = currentStep(store);
    if (step < 0) return;
    bar.element.max = String(times.length - 1);
    bar.show(step, formatNumber(times[step], 6));
    setText(time, `t = ${formatNumber(times[step], 6)}`);
    setText(count, `${step + 1} of ${times.length}`);
    playFace(playing ? 'pause' : 'play', playing ? 'Pause' : 'Play');
  });
  return {previous, play, next};
}
