/** Pointer and keys on the stage: dragging bodies and arrows, panning, orbiting and zooming. */
import { isFixed, pixelRadius, pixelsPerSpeed, velocityTip, type Shot } from '../draw/shot';
import { add, clamp, difference, distance, roundStep, scaled, type Point } from '../draw/vector';
import type { Body } from '../engine/layout';
import type { Vector } from '../engine/types';
import { canDrag, setVector, type VectorKey } from '../state/bodies';
import { clock, playing, setup } from '../state/store';
import { dragging, viewpoint, zoomBy } from '../state/view';

const REACH = 16;
const RADIANS_PER_PIXEL = 0.008;
const PIXELS_PER_KEY = 40;
const MOST_DRAGGABLE = 200;

/** Dragging changes how the scene starts, so it is offered only at the start. */
export function draggable(key: VectorKey) {
  const bodies = setup.value?.bodies ?? [];
  if (clock.value > 0 || playing.value || bodies.length > MOST_DRAGGABLE) return [];
  return bodies.filter((body) => canDrag(body, key));
}

export const arrowHandles = (shot: Shot) => (shot.layers.includes('velocity') ? draggable('velocity') : []);

function targetAt(shot: Shot, point: Point): { body: Body; key: VectorKey } | undefined {
  const reach = REACH * shot.unit;
  const isOnBody = (body: Body, at: Point, slack = 0) =>
    distance(at, shot.camera.project(body.position)) < Math.max(pixelRadius(shot, body), slack);
  const byArrow = arrowHandles(shot).find((body) => {
    const tip = velocityTip(shot, body);
    return distance(point, tip) < reach && !isOnBody(body, tip);
  });
  if (byArrow) return { body: byArrow, key: 'velocity' };
  const isRound = (body: Body) => shot.run.description.kinds[body.kind]?.vertices.length === 0;
  const body = draggable('position').findLast(
    (body) => isOnBody(body, point, reach) && (isRound(body) || !isFixed(shot, body)),
  );
  return body && { body, key: 'position' };
}

/** Moves in round steps of a few pixels, so that the scene's text stays tidy. */
function dragVector(shot: Shot, body: Body, key: VectorKey, moved: Point) {
  const pixels = key === 'position' ? shot.camera.scale : pixelsPerSpeed(shot);
  const grain = roundStep(2 / pixels);
  const change = shot.camera.lift(moved, pixels);
  const snapped = add(body[key], change).map((part, axis) => (change[axis] ? Math.round(part / grain) * grain : part));
  setVector(body, key, snapped as Vector);
}

function moveView(shot: Shot, [x, y]: Point, slides: boolean) {
  const view = viewpoint.value;
  if (shot.run.description.dimension < 3 || slides) {
    viewpoint.value = { ...view, pan: difference(view.pan, shot.camera.lift([x, y], shot.camera.scale)) };
  } else {
    const pitch = clamp(view.pitch + y * RADIANS_PER_PIXEL, -Math.PI / 2, Math.PI / 2);
    viewpoint.value = { ...view, yaw: view.yaw - x * RADIANS_PER_PIXEL, pitch };
  }
}

/** Keeps the point under the pointer where it is. */
function zoomAbout(shot: Shot, point: Point, factor: number) {
  const before = viewpoint.value.zoom;
  zoomBy(factor);
  const offset = difference(shot.camera.unproject(point), shot.camera.centre);
  const view = viewpoint.value;
  viewpoint.value = { ...view, pan: add(view.pan, scaled(offset, 1 - before / view.zoom)) };
}

function pressKey(shot: Shot, event: KeyboardEvent) {
  const arrows: Record<string, Point> = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  const direction = arrows[event.key];
  const factor = { '+': 1.25, '=': 1.25, '-': 0.8 }[event.key];
  if (event.ctrlKey || event.metaKey || !(direction ?? factor)) return;
  event.preventDefault();
  if (direction) moveView(shot, [direction[0] * PIXELS_PER_KEY, direction[1] * PIXELS_PER_KEY], event.shiftKey);
  if (factor) zoomBy(factor);
}

/** Event handlers for a canvas that shows `currentShot()`. */
export function stageGestures(currentShot: () => Shot | undefined) {
  const pointers = new Map<number, Point>();
  let held: { body: Body; key: VectorKey; from: Point; shot: Shot } | undefined;
  const placeOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];
  const withShot =
    <Happening>(handle: (shot: Shot, event: Happening) => void) =>
    (event: Happening) => {
      const shot = currentShot();
      if (shot) handle(shot, event);
    };

  function press(shot: Shot, event: PointerEvent) {
    (event.target as Element).setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    const target = pointers.size === 1 ? targetAt(shot, placeOf(event)) : undefined;
    held = target && { ...target, from: placeOf(event), shot };
    dragging.value = held !== undefined;
  }

  function move(shot: Shot, event: PointerEvent) {
    const [last, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!last) return void (event.target as Element).classList.toggle('over-handle', !!targetAt(shot, now));
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, now);
    if (held) dragVector(held.shot, held.body, held.key, [now[0] - held.from[0], now[1] - held.from[1]]);
    else if (other) zoomAbout(shot, other, distance(now, other) / (distance(last, other) || 1));
    else moveView(shot, [now[0] - last[0], now[1] - last[1]], event.shiftKey);
  }

  function lift(event: PointerEvent) {
    pointers.delete(event.pointerId);
    held = undefined;
    dragging.value = false;
  }

  function turnWheel(shot: Shot, event: WheelEvent) {
    event.preventDefault();
    zoomAbout(shot, placeOf(event), Math.exp(-clamp(event.deltaY, -100, 100) / 500));
  }

  return {
    onPointerDown: withShot(press),
    onPointerMove: withShot(move),
    onPointerUp: lift,
    onPointerCancel: lift,
    onWheel: withShot(turnWheel),
    onKeyDown: withShot(pressKey),
  };
}
