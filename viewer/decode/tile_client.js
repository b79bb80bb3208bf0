/** @typedef {import('./tile_worker.js').Tiles} Tiles */

/** The page's end of tile_worker.js. */
export class TileWorker {
  constructor() {
    /** @type {{resolve: (tiles: Tiles) => void, reject: (error: Error) => void}[]} */
    this.waiting = [];
    /** @type {Error | null} */
    this.failure = null;
    this.worker = new Worker(new URL('decode/tile_worker.js', document.baseURI), {type: 'module'});
    this.worker.onmessage = ({data}) => {
      if (data instanceof Error) return this.close(data);
      const job = this.waiting.shift();
      if (job) job.resolve(data);
    };
    this.worker.onerror = () => this.close(new Error('The decoder could not be started.'));
  }

  /**
   * @param {import('./tile_worker.js').TileJob} job Its bytes are given away.
   * @returns {Promise<Tiles>}
   */
  decode(job) {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.push({resolve, reject});
      this.worker.postMessage(job, [job.bytes.buffer]);
    });
  }

  /** @param {Error} reason */
  close(reason) {
    this.failure = reason;
    this.worker.terminate();
    for (const {reject} of this.waiting.splice(0)) reject(reason);
  }
}
