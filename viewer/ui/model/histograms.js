import {scaleOver} from '../numbers.js';

/** @typedef {import('../types').Histogram} Histogram */
/** @typedef {import('../types').Quantity} Quantity */
/** @typedef {import('./layer.js').Layer} Layer */

const BINS = 2048;

/** Fetches histograms as controls ask for them, and keeps the latest of each quantity. */
export class Histograms {
  /** @param {import('./store.js').Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Map<string, {time: number|null, histogram: Histogram|null}>} */
    this.kept = new Map();
    this.fetching = false;
  }

  /**
   * What is known now, which may be of another time. The store changes when a newer one comes.
   * @param {Layer} layer
   * @param {Quantity|null} quantity
   */
  of(layer, quantity) {
    if (!quantity) return null;
    const {time, playing, finished} = this.store.state;
    const key = JSON.stringify([layer.report.data, layer.get('zones'), quantity]);
    const kept = this.kept.get(key);
    const outdated = !kept || (kept.time !== time && finished && !playing);
    if (outdated && !this.fetching && this.store.online) {
      this.fetching = true;
      this.fetch(layer, quantity).then(histogram => {
        this.fetching = false;
        if (this.store.online) this.kept.set(key, {time, histogram});
        this.store.changed();
      });
    }
    return kept ? kept.histogram : null;
  }

  /**
   * @param {Layer} layer
   * @param {Quantity} quantity
   * @returns {Promise<Histogram|null>}
   */
  async fetch(layer, quantity) {
    // Nobody asked for it, so a failure is no news: the layer reports its own.
    const answer = await this.store.connection
                       .request({type: 'histogram', layer: layer.id, bins: BINS, ...quantity})
                       .catch(() => null);
    return answer && answer.range ? {range: answer.range, counts: answer.counts} : null;
  }
}

/**
 * The value below which a share of all values lie.
 * @param {Histogram} histogram
 * @param {number} share
 */
export function quantile({range, counts}, share) {
  let left = share * counts.reduce((sum, count) => sum + count, 0);
  let bin = 0;
  while (bin < counts.length - 1 && left > counts[bin]) left -= counts[bin++];
  return scaleOver(range).value((bin + (counts[bin] ? left / counts[bin] : 0)) / counts.length);
}

/**
 * The range worth showing: all of it, unless a few outliers would squeeze the rest.
 * @param {Histogram} histogram
 */
export function tellingRange(histogram) {
  const [low, high] = histogram.range;
  const bulk = [quantile(histogram, 0.002), quantile(histogram, 0.998)];
  const share = (bulk[1] - bulk[0]) / (high - low);
  return share > 4 / BINS && share < 0.4 ? bulk : histogram.range;
}
