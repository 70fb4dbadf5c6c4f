/** A whole picture of a run. */
import type { Layer } from '../document/scene';
import type { Body } from '../engine/layout';
import { paintBodies } from './bodies';
import { Camera } from './camera';
import { paintCentre, paintForces, paintHandles, paintMotions, paintStrobe, paintTrails } from './overlays';
import { RULE } from './palette';
import type { Pen } from './pen';
import { paintGraduations, paintScenery } from './scenery';
import type { Shot } from './shot';

function paintAction(pen: Pen, shot: Shot, labelsForces: boolean) {
  const shows = (layer: Layer) => shot.layers.includes(layer);
  if (shows('trails')) paintTrails(pen, shot);
  if (shows('strobe')) paintStrobe(pen, shot);
  paintBodies(pen, shot);
  if (shows('momentum')) paintMotions(pen, shot, 'momentum');
  if (shows('velocity')) paintMotions(pen, shot, 'velocity');
  if (shows('forces')) paintForces(pen, shot, labelsForces);
  if (shows('centre') || shows('centreFrame')) paintCentre(pen, shot);
}

/** A window that follows a lone body too small to study, if the stage has room for one. */
function closeUpOf(shot: Shot): Shot | null {
  const { camera, run, unit } = shot;
  const body = run.bodies.find(({ id }) => id === run.frame.subject?.id);
  const side = Math.min(0.4 * camera.size.width, camera.size.height - 70 * unit);
  const scale = (0.3 * side) / (body?.radius ?? NaN);
  if (!body || side < 120 * unit || scale < 1.6 * camera.scale) return null;
  const closer = new Camera({ width: side, height: side }, body.position, scale, camera.right, camera.up);
  return { ...shot, camera: closer, layers: shot.layers.filter((layer) => layer !== 'strobe') };
}

function paintCloseUp(pen: Pen, shot: Shot) {
  const { context, unit } = pen;
  const { width, height } = shot.camera.size;
  const outline = () => {
    context.beginPath();
    context.roundRect(0, 0, width, height, 10 * unit);
  };
  context.save();
  context.translate(pen.size.width - width - 12 * unit, 44 * unit);
  outline();
  pen.clipped(() => {
    pen.clear();
    paintScenery(pen, shot);
    paintAction(pen, shot, true);
  });
  outline();
  pen.stroke(RULE);
  context.restore();
}

/** `handles` are the bodies whose velocity arrows can be dragged. */
export function paintStage(pen: Pen, shot: Shot, handles: Body[]) {
  const closeUp = closeUpOf(shot);
  pen.clear();
  paintScenery(pen, shot);
  paintGraduations(pen, shot);
  paintAction(pen, shot, !closeUp);
  paintHandles(pen, shot, handles);
  if (closeUp) paintCloseUp(pen, closeUp);
}

export function paintThumbnail(pen: Pen, shot: Shot) {
  pen.clear();
  paintScenery(pen, shot);
  paintAction(pen, shot, false);
}
