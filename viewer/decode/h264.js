// Colour in motion as H.264, through WebCodecs. The format is in docs/streams.md.

/* global EncodedVideoChunk, VideoDecoder, VideoFrame */

/** A decoder that has given nothing by then is holding the frame back. */
const PATIENCE_MS = 2000;

/** High profile, level 5.1. */
const TYPICAL_CODEC = 'avc1.640033';

/**
 * @param {string} codec
 * @returns {VideoDecoderConfig}
 */
function configFor(codec) {
  return {
    codec,
    optimizeForLatency: true,
    colorSpace: {primaries: 'bt709', transfer: 'iec61966-2-1', matrix: 'bt709', fullRange: false},
  };
}

/** WebCodecs is missing over plain HTTP away from localhost, and H.264 from some builds. */
export async function canDecodeH264() {
  return typeof VideoDecoder !== 'undefined' &&
      (await VideoDecoder.isConfigSupported(configFor(TYPICAL_CODEC))).supported;
}

/**
 * @param {Uint8Array} bytes
 * @returns {string|null} The codec that a key frame's sequence parameter set names; null for other
 *     frames.
 */
function codecOf(bytes) {
  const LAST_SLICE_TYPE = 5;
  const PARAMETER_SET = 7;
  for (let at = 3; at < bytes.length; ++at) {
    if (bytes[at - 1] !== 1 || bytes[at - 2] !== 0 || bytes[at - 3] !== 0) continue;
    const type = bytes[at] & 31;
    if (type <= LAST_SLICE_TYPE) break;
    if (type !== PARAMETER_SET) continue;
    const profileAndLevel = Array.from(bytes.subarray(at + 1, at + 4));
    return `avc1.${profileAndLevel.map(byte => byte.toString(16).padStart(2, '0')).join('')}`;
  }
  return null;
}

/**
 * Takes off what made the sides even.
 * @param {VideoFrame} frame
 * @param {readonly number[]} size
 */
function cropped(frame, [width, height]) {
  if (frame.displayWidth === width && frame.displayHeight === height) return frame;
  try {
    const visibleRect = {x: 0, y: 0, width, height};
    return new VideoFrame(frame, {visibleRect, displayWidth: width, displayHeight: height});
  } finally {
    frame.close();
  }
}

export class H264Decoder {
  constructor() {
    /** @type {VideoDecoder|null} */
    this.decoder = null;
    /** @type {{resolve: (frame: VideoFrame) => void, reject: (error: Error) => void}|null} */
    this.waiting = null;
    this.frames = 0;
  }

  /**
   * One frame at a time, in order. The caller closes the result. After a failure, only a key frame
   * can be decoded.
   * @param {Uint8Array} bytes
   * @param {readonly number[]} size
   * @returns {Promise<VideoFrame>}
   */
  async decode(bytes, size) {
    let timer = 0;
    try {
      const frame = await new Promise((resolve, reject) => {
        this.waiting = {resolve, reject};
        timer = setTimeout(reject, PATIENCE_MS, new Error('The H.264 decoder gave no picture.'));
        this.submit(bytes);
      });
      return cropped(frame, size);
    } catch (error) {
      this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives back the hardware's decoder. */
  close() {
    if (this.decoder && this.decoder.state !== 'closed') this.decoder.close();
    this.decoder = this.waiting = null;
  }

  /**
   * @private
   * @param {Uint8Array} bytes
   */
  submit(bytes) {
    const codec = codecOf(bytes);
    if (codec) {
      this.decoder = this.decoder || this.open();
      this.decoder.configure(configFor(codec));
    }
    if (!this.decoder) throw new Error('An H.264 frame came without its key frame.');
    const type = codec ? 'key' : 'delta';
    this.decoder.decode(new EncodedVideoChunk({type, timestamp: this.frames++, data: bytes}));
  }

  /** @private */
  open() {
    return new VideoDecoder({
      output: frame => {
        if (this.waiting) {
          this.waiting.resolve(frame);
        } else {
          frame.close();
        }
        this.waiting = null;
      },
      error: error => this.waiting && this.waiting.reject(error),
    });
  }
}
