/** Walls where they are now, and the painting of those that are not half-spaces. */
import type { Pose, Surface, Vector, Wall } from '../engine/types';
import type { RunView } from '../state/store';
import { FIXED, PAPER, WALL } from './palette';
import type { Pen } from './pen';
import type { Shot } from './shot';
import { add, cross, difference, dot, length, scaled, type Point } from './vector';

const turnedBy = ({ axes: [x, y, z] }: Pose, vector: Vector) =>
  add(add(scaled(x, vector[0]), scaled(y, vector[1])), scaled(z, vector[2]));

const movedBy = (pose: Pose, point: Vector) => add(pose.origin, turnedBy(pose, point));

function posed(wall: Wall, pose: Pose): Wall {
  switch (wall.shape) {
    case 'half-space':
      return { ...wall, point: movedBy(pose, wall.point), normal: turnedBy(pose, wall.normal) };
    case 'balls':
      return { ...wall, balls: wall.balls.map((ball) => ({ ...ball, centre: movedBy(pose, ball.centre) })) };
    case 'surface':
      return {
        ...wall,
        points: wall.points.map((point) => movedBy(pose, point)),
        folds: wall.folds.map(([a, b, left, right]) => [a, b, turnedBy(pose, left), turnedBy(pose, right)]),
      };
  }
}

export function wallsNow({ description, frame }: RunView) {
  return description.walls.map((wall, index) => {
    const pose = frame.wallPoses[index];
    return pose ? posed(wall, pose) : wall;
  });
}

/** A line that starts where the last one ended goes on with the same stroke. */
function traceLines({ context }: Pen, places: Point[], lines: readonly (readonly [number, number, ...Vector[]])[]) {
  context.beginPath();
  let last = -1;
  for (const [from, to] of lines) {
    if (from !== last) context.moveTo(...(places[from] as Point));
    context.lineTo(...(places[to] as Point));
    last = to;
  }
}

/** Like glass: the more aslant a face is seen, the darker it is. */
function paintFaces(pen: Pen, toward: Vector, { points, faces }: Surface, places: Point[]) {
  const SHADES = 6;
  const byShade = Array.from({ length: SHADES }, () => [] as Point[][]);
  for (const face of faces) {
    const [a, b, c] = face.map((corner) => points[corner]) as [Vector, Vector, Vector];
    const normal = cross(difference(b, a), difference(c, a));
    const facing = dot(normal, toward) / length(normal);
    // All are wound one way, so that those of one path do not cancel.
    const corners = (facing > 0 ? face : face.toReversed()).map((corner) => places[corner] as Point);
    byShade[Math.min(Math.floor((1 - Math.abs(facing)) * SHADES), SHADES - 1)]?.push(corners);
  }
  byShade.forEach((triangles, shade) => {
    pen.context.beginPath();
    for (const corners of triangles) {
      corners.forEach((corner, index) => pen.context[index === 0 ? 'moveTo' : 'lineTo'](...corner));
    }
    pen.fill(WALL, 0.07 + 0.02 * shade);
  });
}

function paintSurface(pen: Pen, { camera, run }: Shot, wall: Wall & Surface) {
  const { toward } = camera;
  const places = wall.points.map((point) => camera.project(point));
  const width = run.description.dimension === 3 ? 1.3 : 2.5;
  const silhouette = wall.folds.filter(([, , left, right]) => dot(left, toward) > 0 !== dot(right, toward) > 0);
  paintFaces(pen, toward, wall, places);
  traceLines(pen, places, [...wall.lines, ...silhouette]);
  if (wall.ofBodies) pen.fill(FIXED);
  pen.stroke(WALL, { width });
  if (!wall.spinsInPlace) return;
  // A drum looks the same at every angle, so it gets marks.
  const spacing = run.description.dimension === 3 ? 8 : 15;
  for (const [from] of wall.lines.filter((_, index) => index % spacing === 0)) {
    pen.circle(places[from] as Point, (width + 1) * pen.unit);
    pen.fill(PAPER);
    pen.stroke(WALL);
  }
}

export function paintThinWall(pen: Pen, shot: Shot, wall: Wall) {
  if (wall.shape === 'surface') paintSurface(pen, shot, wall);
  for (const { centre, radius } of wall.shape === 'balls' ? wall.balls : []) {
    pen.circle(shot.camera.project(centre), Math.max(radius * shot.camera.scale, 2.5 * pen.unit));
    pen.fill(FIXED);
    pen.stroke(WALL);
  }
}
