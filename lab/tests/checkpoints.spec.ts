import { expect, test } from '@playwright/test';
import { Checkpoints } from '../src/worker/checkpoints';

test('checkpoints stay within their memory, and still cover the whole run', () => {
  const bytes = new Uint8Array(2 << 20);
  const world = { time: 0, save: () => bytes };
  const checkpoints = new Checkpoints(world);
  for (world.time = 1; world.time <= 20_000; world.time++) {
    checkpoints.noteWork(world, 10);
    if (world.time % 100 === 0) expect(checkpoints.byteCount).toBeLessThanOrEqual(48 << 20);
  }
  for (const time of [5000, 10_000, 15_000, 20_000]) {
    expect(checkpoints.latestAt(time).time).toBeLessThanOrEqual(time);
    expect(checkpoints.latestAt(time).time).toBeGreaterThan(time - 4000);
  }
});
