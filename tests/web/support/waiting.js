// Tests wait for conditions, and never for a time.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** Only ends a test that hangs; nothing is expected to come near it. */
export const PATIENCE_MS = 60_000;

/** Repeats a check until it no longer throws, and returns its result. */
export async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(30);
  }
}

export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

/** For numbers, or lists of them. */
export function assertNear(actual, expected, slack) {
  const [have, want] = [[actual].flat(), [expected].flat()];
  const near = want.every((value, index) => Math.abs(have[index] - value) <= slack);
  assert.ok(near, `${actual} is not within ${slack} of ${expected}`);
}

export function nears(read, expected, slack) {
  return eventually(async () => assertNear(await read(), expected, slack));
}
