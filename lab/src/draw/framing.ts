/** What the stage should take in, and how long its arrows should be. */
import { SAMPLE, TRACK, trackColumn, vectorAt, type Body } from '../engine/layout';
import type { Description, Vector } from '../engine/types';
import type { RunView, Setup } from '../state/store';
import { add, difference, dot, length, scaled, turned, ZERO } from './vector';

export interface Framing {
  min: Vector;
  max: Vector;
  /** The values that get an arrow of the usual length. */
  speed: number;
  momentum: number;
  force: number;
}

/** A body that flies off may widen the view by this many times the size of the start. */
const FARTHEST_FOLLOWED = 4;

class Bounds {
  min: Vector = [Infinity, Infinity, Infinity];
  max: Vector = [-Infinity, -Infinity, -Infinity];

  include(point: Vector, radius = 0) {
    for (const axis of [0, 1, 2] as const) {
      this.min[axis] = Math.min(this.min[axis], point[axis] - radius);
      this.max[axis] = Math.max(this.max[axis], point[axis] + radius);
    }
  }
}

export const middleOf = ({ min, max }: Pick<Framing, 'min' | 'max'>) => scaled(add(min, max), 0.5);
export const sizeOf = ({ min, max }: Pick<Framing, 'min' | 'max'>) => length(difference(max, min));

export function cornersOf({ position, angle, kind }: Pick<Body, 'position' | 'angle' | 'kind'>, scene: Description) {
  return (scene.kinds[kind]?.vertices ?? []).map((vertex) => add(position, turned(vertex, angle)));
}

const isTable = ({ kind }: Body, { kinds }: Description) => kinds[kind]?.fixed && kinds[kind].isRectangle;

function boundsAtStart({ description, bodies }: Setup, origin: Vector) {
  const bounds = new Bounds();
  const include = (point: Vector, radius = 0) => bounds.include(difference(point, origin), radius);
  for (const body of bodies) {
    // A table is only the place that a lone body starts from, and need not all show.
    if (description.tracked.length === 1 && isTable(body, description)) continue;
    const corners = cornersOf(body, description);
    if (corners.length === 0) include(body.position, body.radius);
    for (const corner of corners) include(corner);
  }
  const { box, walls, regions } = description;
  for (const { min, max } of [...(box ? [box] : []), ...regions]) [min, max].forEach((point) => include(point));
  for (const wall of walls) if (wall.shape === 'segment') [wall.from, wall.to].forEach((point) => include(point));
  if (!Number.isFinite(sizeOf(bounds))) include(ZERO);
  return bounds;
}

/** Takes in the nearest point of each half-space that is not far off. */
function includeWalls(bounds: Bounds, { description, frame }: Setup, origin: Vector, reach: number) {
  const middle = middleOf(bounds);
  description.walls.forEach((wall, index) => {
    if (wall.shape !== 'half-space') return;
    const away = dot(difference(add(middle, origin), frame.wallPoints[index] ?? ZERO), wall.normal);
    if (Math.abs(away) <= reach) bounds.include(difference(middle, scaled(wall.normal, away)));
  });
}

export function frameScene(setup: Setup, runs: RunView[], inCentreFrame: boolean): Framing {
  const { description, bodies, frame } = setup;
  const origin = inCentreFrame ? frame.centre.position : ZERO;
  const bounds = boundsAtStart(setup, origin);
  const isLone = description.tracked.length === 1;
  includeWalls(bounds, setup, origin, isLone ? Infinity : 10 * sizeOf(bounds));
  const [middle, reach] = [middleOf(bounds), isLone ? Infinity : FARTHEST_FOLLOWED * sizeOf(bounds)];
  const most = { speed: 0, momentum: 0, force: 0 };
  const note = (velocity: Vector, mass: number) => {
    most.speed = Math.max(most.speed, length(velocity));
    most.momentum = Math.max(most.momentum, mass * length(velocity));
  };
  for (const body of bodies) note(body.velocity, body.mass);

  const forces: number[] = [];
  for (const sample of runs.flatMap((run) => run.samples)) {
    forces.push(sample[SAMPLE.normalForce] ?? 0);
    description.tracked.forEach((id, track) => {
      const position = vectorAt(sample, trackColumn(track, TRACK.position));
      const point = inCentreFrame ? difference(position, vectorAt(sample, SAMPLE.centre)) : position;
      if (!(length(difference(point, middle)) <= reach)) return;
      bounds.include(point, bodies[id]?.radius);
      note(vectorAt(sample, trackColumn(track, TRACK.velocity)), bodies[id]?.mass ?? 0);
    });
  }
  // A brief spike should not shrink every other arrow to nothing.
  const pressing = forces.filter((force) => force > 0).sort((a, b) => a - b);
  most.force = pressing[Math.floor(0.9 * pressing.length)] ?? 0;

  if (sizeOf(bounds) === 0) bounds.include(bounds.min, 1);
  for (let axis = description.dimension; axis < 3; axis++) bounds.min[axis] = bounds.max[axis] = 0;
  return { min: bounds.min, max: bounds.max, speed: most.speed || 1, momentum: most.momentum || 1, force: most.force };
}

/** Keeps the view still under a slider, for as long as it serves. */
export function steadyFraming(old: Framing, next: Framing): Framing {
  const slack = 0.04 * sizeOf(old);
  const fits = ([0, 1, 2] as const).every(
    (axis) => next.min[axis] >= old.min[axis] - slack && next.max[axis] <= old.max[axis] + slack,
  );
  const { min, max } = fits && sizeOf(next) > 0.5 * sizeOf(old) ? old : next;
  const steady = (key: 'speed' | 'momentum' | 'force') =>
    next[key] < 2 * old[key] && next[key] > old[key] / 4 ? old[key] : next[key];
  return { min, max, speed: steady('speed'), momentum: steady('momentum'), force: steady('force') };
}
