// Pictures, and what the models in tests/web/models draw in them.

import assert from "node:assert/strict";

export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];

/** Where the beacons start, and the size of their world. */
export const BEACONS = { red: [40, 25], green: [80, 45], blue: [120, 65], world: [160, 90] };

// Enough for a lossy frame, and too little for any colour of the page's own.
const COLOUR_SLACK = 40;

export class Pixels {
  /** Has a browser's page decode the file: all of it, or the part [x, y, width, height]. */
  static async of(page, png, part = []) {
    const decode = async ([bytes, part]) => {
      const options = { colorSpaceConversion: "none" };
      const image = await createImageBitmap(new Blob([bytes]), ...part, options);
      const { width, height } = image;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(image, 0, 0);
      return { width, height, rgba: context.getImageData(0, 0, width, height).data };
    };
    return Object.assign(new Pixels(), await page.evaluate(decode, [new Uint8Array(png), part]));
  }

  at([x, y]) {
    const first = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return [...this.rgba.subarray(first, first + 3)];
  }

  /** The centre and radius of all that has this colour. */
  disc([red, green, blue]) {
    const { rgba, width } = this;
    let [x, y, area] = [0, 0, 0];
    for (let pixel = 0; 4 * pixel < rgba.length; ++pixel) {
      const off = (channel, value) => Math.abs(rgba[4 * pixel + channel] - value) > COLOUR_SLACK;
      if (off(0, red) || off(1, green) || off(2, blue)) continue;
      x += (pixel % width) + 0.5;
      y += Math.floor(pixel / width) + 0.5;
      ++area;
    }
    assert.ok(area > 0, `nothing has the colour ${[red, green, blue]}`);
    return { centre: [x / area, y / area], radius: Math.sqrt(area / Math.PI) };
  }

  assertEquals(other) {
    assert.deepEqual([this.width, this.height], [other.width, other.height]);
    const differing = this.rgba.reduce((sum, value, at) => sum + (value !== other.rgba[at]), 0);
    assert.equal(differing, 0, `${differing} colour values differ`);
  }
}
