/** Saved states to rewind to, in bounded memory. When they outgrow it, every other one goes. */
import type { World } from './world';

export interface Checkpoint {
  time: number;
  bytes: Uint8Array;
}

const MOST_BYTES = 48 << 20;
const MOST_CHECKPOINTS = 256;
const LEAST_SPACING_MS = 20;
/** Saving may take this share of the time that running does. */
const SAVING_SHARE = 0.05;

export class Checkpoints {
  readonly origin: Checkpoint;
  private later: Checkpoint[] = [];
  private spacingMs = LEAST_SPACING_MS;
  private workedMs = 0;

  constructor(world: Pick<World, 'save'>) {
    this.origin = { time: 0, bytes: world.save() };
  }

  get byteCount() {
    return this.later.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  latestAt(time: number) {
    return this.later.findLast((checkpoint) => checkpoint.time <= time) ?? this.origin;
  }

  /** Notes work on a part of the run that is new, and saves once replaying it would be slow. */
  noteWork(world: Pick<World, 'save' | 'time'>, milliseconds: number) {
    this.workedMs += milliseconds;
    if (this.workedMs < this.spacingMs) return;
    const started = performance.now();
    this.later.push({ time: world.time, bytes: world.save() });
    this.spacingMs = Math.max(this.spacingMs, (performance.now() - started) / SAVING_SHARE);
    this.workedMs = 0;
    while (this.byteCount > MOST_BYTES || this.later.length > MOST_CHECKPOINTS) {
      this.later = this.later.filter((_, index) => index % 2 === 1);
      this.spacingMs *= 2;
    }
  }
}
