/** Keeps a canvas painted. */
import { effect, useSignal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Size } from '../draw/pen';

export interface Surface {
  canvas: HTMLCanvasElement;
  size: Size;
  /** See Pen. */
  unit: number;
}

const USUAL_TYPE_SIZE = 14;

/** `paint` runs again whenever the canvas changes size, or a signal that it read changes. */
export function useCanvas(paint: (surface: Surface) => void) {
  const ref = useRef<HTMLCanvasElement>(null);
  const surface = useSignal<Surface | null>(null);
  useLayoutEffect(() => {
    const canvas = ref.current;
    if (!canvas) return;
    const observer = new ResizeObserver(() => {
      const size = { width: canvas.clientWidth, height: canvas.clientHeight };
      const unit = parseFloat(getComputedStyle(canvas).fontSize) / USUAL_TYPE_SIZE;
      surface.value = size.width > 0 && size.height > 0 ? { canvas, size, unit } : null;
    });
    observer.observe(canvas);
    const stopPainting = effect(() => void (surface.value && paint(surface.value)));
    return () => {
      observer.disconnect();
      stopPainting();
    };
  }, []);
  return { ref, surface };
}
