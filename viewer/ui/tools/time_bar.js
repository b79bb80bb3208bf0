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
  /** @param {import('../model/layer.js').Layer} layer */
  const hold = async layer => {
    const {colored, subject} = layer;
    const key = JSON.stringify([layer.id, colored, subject]);
    // A field that is the same everywhere has nothing to keep yet.
    if (held.has(key) || (colored && !layer.chosen.range)) return;
    held.add(key);
    const look = heldLook(layer);
    if (look.values && subject) {
      const histogram = await store.histograms.fetch(layer, subject);
      if (!histogram || histogram.range[0] === histogram.range[1]) {
        held.delete(key);
        delete look.values;
      }
    }
    if (Object.keys(look).length > 0) store.edits.set(layer.id, look);
  };
  return () => store.layers.filter(layer => layer.visible).forEach(hold);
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
  let playsForMe = false;
  /** @param {boolean} playing */
  const setPlaying = playing => {
    playsForMe = playing;
    store.connection.send({type: 'play', playing});
  };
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

  store.connection.on('state', ({playing}) => playing && playsForMe && holdRanges());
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
