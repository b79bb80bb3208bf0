// Runs the viewer's decoder on frames from standard input, for judge.cpp.

import {readFileSync, writeFileSync} from 'fs';

import {TileDecoder} from '../../viewer/decode/tiles.js';

async function main() {
  const input = readFileSync(0);
  const decoder = new TileDecoder();
  for (let at = 0; at < input.length;) {
    const [width, height, eye, length] = [0, 4, 8, 12].map(i => input.readInt32LE(at + i));
    const bytes = new Uint8Array(input.subarray(at + 16, at += 16 + length));
    const parts = [new Uint8Array(0), new Uint8Array(0), new Uint8Array(0)];
    const start = performance.now();
    try {
      const {color, nearness} = await decoder.decode(bytes, {size: [width, height], eye});
      if (color) parts[0] = color;
      if (nearness) parts[1] = nearness.values;
    } catch (error) {
      parts[2] = Buffer.from(String(error));
    }
    const head = Float64Array.of(performance.now() - start, ...parts.map(part => part.length));
    for (const part of [head, ...parts]) writeFileSync(1, part);
  }
}

main();
