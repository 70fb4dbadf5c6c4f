import { useRef, useState } from 'preact/hooks';
import { roundStep } from '../draw/vector';
import { formatEditable, withDecimalPoint } from '../i18n/numbers';
import { written } from '../state/bodies';

export type Range = [least: number, most: number];

interface SliderProps {
  label: string;
  /** For screen readers, where the label alone does not say whose it is. */
  name?: string;
  unit?: string;
  value: number;
  /** Taken once, so that the scale holds still. Typing a value beyond it widens it. */
  range: Range;
  logarithmic?: boolean;
  whole?: boolean;
  colour?: string;
  /** Gets the text that goes into the scene, for the engine to judge. */
  onChange: (text: string) => void;
}

const NOTCHES = 100;
const LOGARITHMIC_NOTCH = 0.05;

/** A range about a value, for a quantity with no natural one. */
export function rangeAround(value: number, signed = value < 0): Range {
  const most = roundStep(2 * Math.abs(value) || 1);
  return [signed ? -most : 0, most];
}

/** For a quantity that cannot be 0. */
export function positiveRange(value: number): Range {
  const [, most] = rangeAround(2 * value);
  return [roundStep(most / NOTCHES), most];
}

export function Slider({
  label,
  name = label,
  unit = '',
  value,
  range,
  logarithmic,
  whole,
  colour,
  onChange,
}: SliderProps) {
  const ends = useRef(range);
  const [least, most] = (ends.current = [Math.min(ends.current[0], value), Math.max(ends.current[1], value)]);
  const [held, setHeld] = useState<number | null>(null);
  const [typed, setTyped] = useState<string | null>(null);
  const toPlace = logarithmic ? Math.log10 : Number;
  const step = logarithmic ? LOGARITHMIC_NOTCH : Math.max(roundStep((most - least) / NOTCHES / 1.01), whole ? 1 : 0);
  const [min, max] = [Number(written(Math.ceil(toPlace(least) / step - 1e-9) * step)), toPlace(most)];
  const place = held ?? toPlace(value);

  const slide = (to: number) => {
    setHeld(to);
    onChange(written(logarithmic ? Number((10 ** to).toPrecision(2)) : to));
  };
  const commit = () => {
    if (typed?.trim()) onChange(withDecimalPoint(typed));
    setTyped(null);
  };
  return (
    <div class="slider" style={{ '--accent': colour }}>
      <span class="name">{label}</span>
      <input
        type="range"
        {...{ min, max, step }}
        value={place}
        style={{ '--filled': (place - min) / (max - min) }}
        aria-label={name}
        aria-valuetext={`${formatEditable(value)} ${unit}`}
        onInput={({ currentTarget }) => slide(currentTarget.valueAsNumber)}
        onPointerUp={() => setHeld(null)}
        onKeyUp={() => setHeld(null)}
        onBlur={() => setHeld(null)}
      />
      <label class="field">
        <input
          type="text"
          autoComplete="off"
          aria-label={unit ? `${name} (${unit})` : name}
          value={typed ?? formatEditable(value)}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && commit()}
          onBlur={commit}
        />
        {unit && <span aria-hidden="true">{unit}</span>}
      </label>
    </div>
  );
}
