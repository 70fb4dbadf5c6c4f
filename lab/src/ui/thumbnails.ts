/** Pictures for the gallery, made by running each example for a moment in a worker of their own. */
import { signal } from '@preact/signals';
import { HOME } from '../draw/camera';
import { frameScene } from '../draw/framing';
import { Pen } from '../draw/pen';
import { composeShot } from '../draw/shot';
import { paintThumbnail } from '../draw/stage';
import { Engine } from '../engine/client';
import type { Example } from '../engine/types';
import { runsAtStart, runsAfter, setupOf } from '../state/reports';

const SIZE = { width: 240, height: 135 };
const UNIT = 0.45;
/** How far into its run an example is shown, if a few slices of work get it there. */
const SHARE_SHOWN = 0.8;
const MOST_SLICES = 4;

export const thumbnails = signal<Record<string, string>>({});

async function picture(engine: Engine, { text }: Example) {
  const loaded = await engine.call('load', { source: { text, files: {} }, language: 'en', beside: null });
  let [runs, { report }] = [runsAtStart(loaded), loaded];
  const setup = setupOf(runs, 0);
  if (!setup) return '';
  const { dimension, tracked, gravity } = setup.description;
  const isTrack = dimension === 1 && gravity[0] === 0;
  for (let slice = 0; !isTrack && slice < MOST_SLICES && (slice === 0 || !report.done); slice++) {
    report = await engine.call('command', { kind: 'seek', time: SHARE_SHOWN * report.horizon });
    runs = runsAfter(runs, report);
  }
  const framing = frameScene(setup, isTrack ? [] : runs, false);
  const layer = isTrack ? 'velocity' : dimension > 1 && setup.description.model !== 'rigid' ? 'trails' : 'strobe';
  const staging = {
    framing,
    viewpoint: HOME,
    layers: tracked.length > 0 ? [layer as 'trails'] : [],
    horizon: 2 * report.horizon,
  };
  const canvas = document.createElement('canvas');
  for (const run of runs) paintThumbnail(Pen.on(canvas, SIZE, UNIT, 2), composeShot(run, staging, SIZE, UNIT));
  return canvas.toDataURL();
}

/** Makes the pictures that are still missing. Returns a function that stops it. */
export function makeThumbnails(examples: Example[]) {
  const engine = new Engine();
  const work = async () => {
    for (const example of examples.filter(({ name }) => !(name in thumbnails.value))) {
      const address = await picture(engine, example).catch(() => '');
      if (address) thumbnails.value = { ...thumbnails.value, [example.name]: address };
    }
  };
  void work().finally(() => engine.stop());
  return () => engine.stop();
}
