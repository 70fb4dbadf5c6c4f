/** Moving in time. */
import { abandonWork, send, startPlaying } from './driver';
import { reload } from './scenes';
import { atEnd, busy, clock, playing, runs } from './store';

/** Always works: a call that cannot be paused goes with its worker, and the scene is loaded into a new one. */
export function stop() {
  if (abandonWork()) reload();
  // Of two runs, one may have been cut off a little ahead of the other.
  else if (runs.value.length > 1 && busy.value) send({ kind: 'seek', time: clock.value });
}

export function togglePlay() {
  if (playing.value) return stop();
  if (atEnd.value) send({ kind: 'seek', time: 0 });
  startPlaying();
}

export function seek(time: number) {
  playing.value = false;
  send({ kind: 'seek', time });
}

export function step(kind: 'next' | 'previous') {
  playing.value = false;
  send({ kind });
}
