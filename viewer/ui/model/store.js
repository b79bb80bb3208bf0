import {Edits} from './edits.js';
import {Histograms} from './histograms.js';
import {History} from './history.js';
import {Layer} from './layer.js';

/** @typedef {import('../types').Keys} Keys */
/** @typedef {import('../../protocol').Request} Request */

/** What the panels show, and the one way in which they change it. */
export class Store {
  /**
   * @param {import('../../link/connection.js').Connection} connection
   * @param {import('../../viewport/viewport.js').Viewport} viewport
   * @param {import('../../protocol').Welcome} welcome
   * @param {(text: string) => void} onError
   */
  constructor(connection, viewport, welcome, onError) {
    this.connection = connection;
    this.viewport = viewport;
    this.welcome = welcome;
    this.onError = onError;
    /** @type {Omit<import('../../protocol').State, 'type'|'revision'|'bounds'>} */
    this.state =
        {finished: false, playing: false, scene: {}, layers: [], data: [], times: [], time: null};
    this.online = true;
    /** @type {number|null} */
    this.selection = null;
    this.handlesShown = false;
    /** @type {(() => void)[]} */
    this.watchers = [];
    this.stale = false;

    this.histograms = new Histograms(this);
    this.history = new History(step => this.apply(step));
    this.edits = new Edits(
        (layer, set) => this.ask(layer === null ? {type: 'edit', set} : {type: 'edit', layer, set}),
        layer => this.accepted(layer), () => this.changed());
    /** @type {import('../types').Target} */
    this.scene = {
      get: key => this.edits.expected(null)[key],
      isSet: key => key in this.edits.expected(null),
      set: change => this.set(null, change),
    };

    connection.on('welcome', latest => this.welcome = latest);
    connection.on('state', state => {
      // A layer that someone else adds must not take the panel away.
      if (this.selected) this.selection = this.selected.id;
      this.state = state;
      this.changed();
    });
    connection.on('link', link => {
      this.online = link === 'open';
      this.changed();
    });
  }

  get mayEdit() {
    return this.online && this.welcome.may_edit;
  }

  /** @returns {Layer[]} */
  get layers() {
    return this.state.layers.map(report => new Layer(this, report));
  }

  /** @returns {Layer|undefined} */
  get selected() {
    return this.layer(this.selection) || this.layers.pop();
  }

  /** @param {number|null} id */
  layer(id) {
    return this.layers.find(layer => layer.id === id);
  }

  /** @param {number} id */
  select(id) {
    this.selection = id;
    this.handlesShown = true;
    this.changed();
  }

  /** @param {() => void} watcher Called after every change. */
  watch(watcher) {
    this.watchers.push(watcher);
    this.changed();
  }

  changed() {
    if (this.stale) return;
    this.stale = true;
    queueMicrotask(() => {
      this.stale = false;
      for (const watcher of this.watchers) watcher();
    });
  }

  /**
   * Shows the server's refusal, if any, and then gives undefined.
   * @template {Request} R
   * @param {R} request
   * @returns {Promise<import('../../protocol').Answers[R['type']]|undefined>}
   */
  async ask(request) {
    try {
      return await this.connection.request(request);
    } catch (error) {
      // A lost link has its own banner.
      if (this.online) this.onError(/** @type {Error} */ (error).message);
      return undefined;
    }
  }

  /**
   * @param {number|null} layer Null is the scene.
   * @param {Keys} change
   */
  set(layer, change) {
    const keys = this.edits.expected(layer);
    const before = Object.keys(change).map(key => [key, key in keys ? keys[key] : null]);
    this.take({layer, before: Object.fromEntries(before), after: change});
  }

  /** @param {Keys} keys */
  async add(keys) {
    const layer = await this.apply({layer: null, before: null, after: keys});
    if (layer !== null) this.history.record({layer, before: null, after: keys});
    this.changed();
  }

  /** @param {Layer} layer */
  remove(layer) {
    this.take({layer: layer.id, before: layer.asked, after: null});
  }

  /**
   * @private
   * @param {import('./history.js').Step} step
   */
  take(step) {
    this.history.record(step);
    this.apply(step);
  }

  /**
   * Makes a change without recording it.
   * @param {import('./history.js').Step} step
   * @returns {Promise<number|null>} The layer's id.
   */
  async apply({layer, before, after}) {
    this.changed();
    if (before && after) {
      this.edits.set(layer, after);
    } else if (after) {
      const answer = await this.ask({type: 'edit', add: after});
      if (!answer) return layer;
      const added = /** @type {{layer: number}} */ (answer).layer;
      this.select(added);
      return added;
    } else if (layer !== null) {
      this.edits.forget(layer);
      await this.ask({type: 'edit', remove: layer});
    }
    return layer;
  }

  /**
   * @private
   * @param {number|null} id
   * @returns {Keys}
   */
  accepted(id) {
    const report = this.state.layers.find(layer => layer.id === id);
    return id === null ? this.state.scene : report ? report.layer : {};
  }
}
