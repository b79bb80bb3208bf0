/** @typedef {import('../protocol').Size} Size */

/**
 * Reports an element's size in device pixels, now and whenever it changes.
 * @param {Element} element
 * @param {(size: Size) => void} onSize
 */
export function watchSize(element, onSize) {
  const observer = new ResizeObserver(([{contentRect, devicePixelContentBoxSize}]) => {
    const guess = [contentRect.width, contentRect.height].map(side => side * devicePixelRatio);
    // Only the browser knows how it rounds. But Safari does not tell, and emulated screens mislead.
    const [box] = devicePixelContentBoxSize || [];
    const told = box && [box.inlineSize, box.blockSize];
    const credible = told && told.every((side, axis) => Math.abs(side - guess[axis]) < 2);
    onSize(/** @type {Size} */ (credible ? told : guess.map(Math.round)));
  });
  const observe = () => {
    observer.disconnect();
    const exact = 'devicePixelContentBoxSize' in ResizeObserverEntry.prototype;
    observer.observe(element, {box: exact ? 'device-pixel-content-box' : 'content-box'});
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener('change', observe, {once: true});
  };
  observe();
}

/**
 * The size, or the largest of its shape within the limits.
 * @param {Size} size
 * @param {number} side
 * @param {number} pixels
 * @returns {Size}
 */
export function limited([width, height], side, pixels) {
  const share = Math.min(1, side / width, side / height, Math.sqrt(pixels / (width * height)));
  return [Math.max(Math.floor(width * share), 1), Math.max(Math.floor(height * share), 1)];
}
