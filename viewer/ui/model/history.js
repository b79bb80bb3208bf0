/** @typedef {import('../types').Keys} Keys */
/**
 * @typedef {object} Step
 * @property {number|null} layer Null is the scene.
 * @property {Keys|null} before Null if the layer did not exist.
 * @property {Keys|null} after Null if the layer was removed.
 */

const MOST_STEPS = 200;

/** One's own edits, for undoing. All changes to a layer within a gesture make one step. */
export class History {
  /**
   * @param {(step: Step) => Promise<number|null>} apply Takes a step, and gives the layer's id,
   *     which is new if the layer had been removed.
   */
  constructor(apply) {
    this.apply = apply;
    /** @type {Step[]} */
    this.past = [];
    /** @type {Step[]} */
    this.future = [];
    /** @type {Step|null} */
    this.growing = null;
    this.travelling = Promise.resolve();
  }

  beginGesture() {
    this.growing = null;
  }

  /** @param {Step} step */
  record(step) {
    const last = this.growing;
    this.future.length = 0;
    if (last && last.layer === step.layer && last.before && last.after && step.after) {
      last.before = {...step.before, ...last.before};
      last.after = {...last.after, ...step.after};
      return;
    }
    this.growing = step;
    if (this.past.push(step) > MOST_STEPS) this.past.shift();
  }

  undo() {
    return this.travel(this.past, this.future);
  }

  redo() {
    return this.travel(this.future, this.past);
  }

  /**
   * One at a time, since a step may need the id that the one before it brings.
   * @private
   * @param {Step[]} from
   * @param {Step[]} to
   */
  travel(from, to) {
    this.travelling = this.travelling.then(async () => {
      const step = from.pop();
      if (!step) return;
      this.beginGesture();
      const {layer} = step;
      const inverse = {layer, before: step.after, after: step.before};
      to.push(inverse);
      const id = await this.apply(inverse);
      for (const other of [...from, ...to]) {
        if (other.layer === layer) other.layer = id;
      }
    });
    return this.travelling;
  }
}
