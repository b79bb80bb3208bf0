/** @typedef {import('../types').Keys} Keys */
/** @typedef {{layer: number|null, change: Keys, sent: boolean, blocks: boolean}} Edit */



/** @type {(keys: string[]) => Keys} The change that restores their defaults. */
export const defaultsFor = keys => Object.fromEntries(keys.map(key => [key, null]));

/** @type {(value: unknown) => boolean} */
const isObject = value => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @type {(a: Edit, b: Edit) => boolean} */
const collide = (a, b) => a.layer === b.layer && Object.keys(a.change).some(key => key in b.change);

/**
 * A merge patch merges objects, so to replace one it must null the keys of its forerunners.
 * @param {Keys} change
 * @param {Keys[]} forerunners
 */
function mergePatch(change, forerunners) {
  const patch = {...change};
  for (const key of Object.keys(change).filter(name => isObject(change[name]))) {
    const stale =
        forerunners.filter(old => isObject(old[key])).flatMap(old => Object.keys(old[key]));
    patch[key] = {...defaultsFor(stale), ...change[key]};
  }
  return patch;
}

/**
 * Changes on their way to the server. Each key has one in flight; of those that wait behind it, the
 * newest is sent. A `layer` of null is the scene.
 */
export class Edits {
  /**
   * @param {(layer: number|null, patch: Keys) => Promise<unknown>} send Must not reject.
   * @param {(layer: number|null) => Keys} accepted The keys that the server has.
   * @param {() => void} onSettled
   * @param {number} patienceMs After this a newer value is sent anyway, which cancels slow work.
   */
  constructor(send, accepted, onSettled, patienceMs = 200) {
    this.patienceMs = patienceMs;
    this.send = send;
    this.accepted = accepted;
    this.onSettled = onSettled;
    /** @type {Edit[]} */
    this.open = [];
  }

  /**
   * The keys as they will be once all changes are accepted.
   * @param {number|null} layer
   * @returns {Keys}
   */
  expected(layer) {
    const changes = this.open.filter(edit => edit.layer === layer).map(edit => edit.change);
    const keys = Object.assign({}, this.accepted(layer), ...changes);
    return Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== null));
  }

  /**
   * @param {number|null} layer
   * @param {Keys} change
   */
  set(layer, change) {
    const edit = {layer, change, sent: false, blocks: false};
    const outdated = this.open.filter(other => !other.sent && collide(edit, other));
    edit.change = Object.assign({}, ...outdated.map(other => other.change), change);
    this.open = [...this.open.filter(other => !outdated.includes(other)), edit];
    this.flush();
  }

  /** @param {number} layer About to be removed. */
  forget(layer) {
    this.open = this.open.filter(edit => edit.layer !== layer);
  }

  /** @private */
  flush() {
    for (const edit of this.open) {
      if (!edit.sent && !this.open.some(other => other.blocks && collide(edit, other))) {
        this.dispatch(edit);
      }
    }
  }

  /**
   * @private
   * @param {Edit} edit
   */
  async dispatch(edit) {
    const flying = this.open.filter(other => other.sent && other.layer === edit.layer);
    const forerunners = [this.accepted(edit.layer), ...flying.map(other => other.change)];
    edit.sent = edit.blocks = true;
    const timer = setTimeout(() => {
      edit.blocks = false;
      this.flush();
    }, this.patienceMs);
    await this.send(edit.layer, mergePatch(edit.change, forerunners));
    clearTimeout(timer);
    this.open = this.open.filter(other => other !== edit);
    this.flush();
    this.onSettled();
  }
}
