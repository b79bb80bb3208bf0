// What the viewer uses of WebCodecs, which TypeScript 4.8 does not know.

declare class VideoFrame {
  constructor(source: VideoFrame, init: {
    visibleRect: {x: number, y: number, width: number, height: number},
    displayWidth: number,
    displayHeight: number,
  });
  readonly displayWidth: number;
  readonly displayHeight: number;
  close(): void;
}

declare class EncodedVideoChunk {
  constructor(init: {type: 'key'|'delta', timestamp: number, data: Uint8Array});
}

interface VideoDecoderConfig {
  codec: string;
  optimizeForLatency: boolean;
  colorSpace: VideoColorSpaceInit;
}

declare class VideoDecoder {
  static isConfigSupported(config: VideoDecoderConfig): Promise<{supported: boolean}>;
  constructor(init: {output: (frame: VideoFrame) => void, error: (error: Error) => void});
  readonly state: 'unconfigured'|'configured'|'closed';
  configure(config: VideoDecoderConfig): void;
  decode(chunk: EncodedVideoChunk): void;
  close(): void;
}
