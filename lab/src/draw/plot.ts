/** Draws curves on labelled axes. The curves are drawn once, and uncovered as the clock moves. */
import { formatNumber } from '../i18n/numbers';
import type { Curve } from './charts';
import { GRID, INK, RULE } from './palette';
import { Pen, type Size } from './pen';
import { roundStep, ticks, type Point } from './vector';

export interface PlotData {
  curves: Curve[];
  /** The right end of the horizontal axis, which starts at 0. */
  end: number;
  endUnit: string;
}

const MOST_IN_LEGEND = 8;
const FUTURE_ALPHA = 0.22;

function rangeOf(curves: Curve[]): Point {
  let [low, high] = [Infinity, -Infinity];
  for (const { points } of curves) {
    for (const [, value] of points)
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 1];
  // Zero joins the range where it is near, so that round-off is never blown up into a feature.
  const size = Math.max(Math.abs(low), Math.abs(high)) || 1;
  if (high - low > size / 3 || high - low < 1e-6 * size) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  const margin = 0.06 * (high - low) || 1;
  return [low - margin, high + margin];
}

/** Returns the height that it took. */
function paintLegend(pen: Pen, curves: Curve[]) {
  const labelled = curves.filter(({ label }) => label !== '');
  const line = 15 * pen.unit;
  let [x, y] = [8 * pen.unit, line / 2];
  for (const { label, colour, dash } of labelled.length <= MOST_IN_LEGEND ? labelled : []) {
    const width = pen.measure(label) + 15 * pen.unit;
    if (x + width > pen.size.width) [x, y] = [8 * pen.unit, y + line];
    pen.line(
      [x, x + 10 * pen.unit].map((end) => [end, y]),
      colour,
      { width: 2.2, dash: dash && [0.5, 4] },
    );
    pen.text(label, [x + 15 * pen.unit, y], { align: 'left' });
    x += width + 10 * pen.unit;
  }
  return y + line / 2 + 5 * pen.unit;
}

export class Plot {
  private readonly axes = document.createElement('canvas');
  private readonly lines = document.createElement('canvas');
  private readonly area: { left: number; right: number; top: number; bottom: number };
  private readonly range: Point;

  constructor(
    private readonly data: PlotData,
    private readonly size: Size,
    unit: number,
  ) {
    const pen = Pen.on(this.axes, size, unit);
    pen.clear();
    const [low, high] = (this.range = rangeOf(data.curves));
    const [top, bottom] = [paintLegend(pen, data.curves), size.height - 20 * unit];
    const levels = ticks(low, high, roundStep((high - low) / Math.max(2.5, (bottom - top) / (24 * unit))));
    const left = 14 * unit + Math.max(...levels.map((level) => pen.measure(formatNumber(level, 6))), 10);
    this.area = { left, right: size.width - 14 * unit, top, bottom };
    this.paintAxes(pen, levels);
    this.paintCurves(Pen.on(this.lines, size, unit));
  }

  /** The value on the horizontal axis at `x` pixels. */
  valueAt(x: number) {
    return ((x - this.area.left) / (this.area.right - this.area.left)) * this.data.end;
  }

  /** With `now`, what lies past it is faint or hidden. */
  paint(pen: Pen, now: number | null, showsFuture: boolean) {
    const { context } = pen;
    const { width, height } = this.size;
    context.drawImage(this.axes, 0, 0, width, height);
    if (now === null) return context.drawImage(this.lines, 0, 0, width, height);
    context.globalAlpha = showsFuture ? FUTURE_ALPHA : 0;
    context.drawImage(this.lines, 0, 0, width, height);
    context.globalAlpha = 1;
    const [x] = this.place([now, 0]);
    context.beginPath();
    context.rect(0, 0, x, height);
    pen.clipped(() => context.drawImage(this.lines, 0, 0, width, height));
    pen.line(
      [this.area.top, this.area.bottom].map((y) => [x, y]),
      INK,
      { alpha: 0.35 },
    );
    for (const { points, colour, label } of this.data.curves.slice(0, MOST_IN_LEGEND)) {
      const point = points.findLast(([time]) => time <= now);
      if (!point || label === '') continue;
      pen.circle(this.place(point), 3 * pen.unit);
      pen.fill(colour);
    }
  }

  private place([across, value]: Point): Point {
    const { left, right, top, bottom } = this.area;
    const [low, high] = this.range;
    return [left + ((right - left) * across) / this.data.end, bottom - ((bottom - top) * (value - low)) / (high - low)];
  }

  private paintAxes(pen: Pen, levels: number[]) {
    const { left, right, bottom } = this.area;
    const { end, endUnit } = this.data;
    for (const level of levels) {
      pen.line([this.place([0, level]), this.place([end, level])], level === 0 ? RULE : GRID);
      pen.text(formatNumber(level, 6), [left - 6 * pen.unit, this.place([0, level])[1]], { align: 'right' });
    }
    const room = pen.measure(`${formatNumber(end, 2)} ${endUnit}`) + 16 * pen.unit;
    ticks(0, end, roundStep((end * room) / (right - left))).forEach((tick, index, all) => {
      const label = formatNumber(tick, 6) + (index === all.length - 1 ? ` ${endUnit}` : '');
      const x = Math.min(this.place([tick, 0])[0], this.size.width - pen.measure(label) / 2 - 2);
      pen.text(label, [x, bottom + 10 * pen.unit]);
    });
  }

  private paintCurves(pen: Pen) {
    const width = this.data.curves.length > MOST_IN_LEGEND ? 1.2 : 2;
    for (const { points, colour, dash } of this.data.curves) {
      pen.line(
        points.map((point) => this.place(point)),
        colour,
        { width: dash ? 0.8 * width : width, dash },
      );
    }
  }
}
