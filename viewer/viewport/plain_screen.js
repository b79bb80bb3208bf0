import {rimWidth} from './sketch.js';

/** @param {number[]} color */
function styleOf([red, green, blue, alpha = 1]) {
  return `rgba(${[red, green, blue].map(value => Math.round(255 * value))}, ${alpha})`;
}

/** Shows frames as they come, with marks on top. */
export class PlainScreen {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.largestSide = Infinity;
    this.reliefQuads = 0;
    this.context =
        /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {alpha: false}));
    this.scratch =
        /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
  }

  /** @param {import('./screen.js').Display} display */
  draw({size, density, panes, stickers, background}) {
    const {context} = this;
    context.fillStyle = styleOf(background);
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    panes.forEach(({eye, place: [left, top, width, height], marks}, index) => {
      context.save();
      context.translate(index * size[0], 0);
      context.beginPath();
      context.rect(0, 0, ...size);
      context.clip();
      context.drawImage(this.drawable(eye.picture), left, top, width, height);
      for (const mark of marks) this.drawMark(mark, rimWidth * density);
      for (const sticker of stickers) context.drawImage(sticker.picture, sticker.left, sticker.top);
      context.restore();
    });
  }

  /**
   * @private
   * @param {import('../decode/frames.js').Picture} picture
   */
  drawable(picture) {
    if (!(picture instanceof ImageData)) return /** @type {CanvasImageSource} */ (picture);
    Object.assign(this.scratch.canvas, {width: picture.width, height: picture.height});
    this.scratch.putImageData(picture, 0, 0);
    return this.scratch.canvas;
  }

  /**
   * @private
   * @param {import('./sketch.js').Mark} mark
   * @param {number} rim
   */
  drawMark({points, radius, color}, rim) {
    const {context} = this;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    if (points.length > 2) {
      context.fillStyle = styleOf(color);
      return context.fill();
    }
    // Of a stroke this short, only the caps show.
    if (points.length === 1) context.lineTo(points[0][0] + 0.01, points[0][1]);
    context.lineCap = points.length === 1 ? 'round' : 'butt';
    context.strokeStyle = styleOf([1, 1, 1, color[3]]);
    context.lineWidth = 2 * (radius + rim);
    context.stroke();
    context.strokeStyle = styleOf(color);
    context.lineWidth = 2 * radius;
    context.stroke();
  }
}
