const windowMs = 1000;

/** Measures the stream over the last second. Times are those of performance.now(). */
export class Meter {
  constructor() {
    /** @type {number | null} */
    this.latencyMs = null;
    /** @private @type {Map<number, number>} When each input that is not yet shown was made. */
    this.inputs = new Map();
    /** @private @type {{time: number, bytes: number}[]} */
    this.frames = [];
    /** @private */
    this.bytesCounted = 0;
  }

  /**
   * @param {number} input
   * @param {number} time
   */
  asked(input, time) {
    this.inputs.set(input, time);
  }

  /** What was asked for so far says nothing of the link's speed. */
  forgetInputs() {
    this.inputs.clear();
  }

  /**
   * @param {number} input
   * @param {number} bytes All that were received so far.
   * @param {number} time
   */
  shown(input, bytes, time) {
    const asked = this.inputs.get(input);
    if (asked !== undefined) this.latencyMs = time - asked;
    for (const earlier of this.inputs.keys())
      if (earlier <= input) this.inputs.delete(earlier);
    this.frames = [...this.recentFrames(time), {time, bytes: bytes - this.bytesCounted}];
    this.bytesCounted = bytes;
  }

  /** @param {number} time */
  rates(time) {
    const frames = this.recentFrames(time);
    const bytes = frames.reduce((sum, frame) => sum + frame.bytes, 0);
    return {framesASecond: frames.length * 1000 / windowMs, bitsASecond: 8000 * bytes / windowMs};
  }

  /**
   * @private
   * @param {number} time
   */
  recentFrames(time) {
    return this.frames.filter(frame => frame.time > time - windowMs);
  }
}
