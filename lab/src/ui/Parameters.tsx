import { useState } from 'preact/hooks';
import type { Parameter } from '../engine/types';
import { t } from '../i18n';
import { parameterLabel } from '../i18n/examples';
import { outline } from '../state/store';
import { setKey } from './ModelControls';
import { rangeAround, Slider, type Range } from './Slider';

/** A parameter that is written in one of these is shown in it too: so many to the SI unit. */
const HANDY_UNITS = new Map(Object.entries({ cm: 100, mm: 1000, g: 1000, deg: 180 / Math.PI }));

/** In SI units, and wide enough to reach what is worth seeing. A board's overhang, say, goes up to half its length. */
function rangeOf({ name, value, unit, least, most }: Parameter, all: Parameter[]): Range | null {
  const boardLength = all.find((other) => other.name === 'length')?.value;
  if (name === 'overhang' && boardLength) return [0, boardLength / 2];
  if (name.endsWith('friction')) return [0, 1];
  if (unit === 'rad' && value > 0.5 && value <= Math.PI / 2) return [0, Math.PI / 2];
  return least !== null && most !== null && most - least <= 1 ? [least, most] : null;
}

/** A number or a sum is meant in the unit that its field shows, unless it names its own. */
function withUnit(text: string, unit: string) {
  if (unit === '' || !/^[-+−*/^()\d.e\s]+$/.test(text)) return text;
  if (Number.isFinite(Number(text))) return `${text} ${unit}`;
  // A unit may follow only a plain number.
  return HANDY_UNITS.has(unit) ? `(${text}) / ${HANDY_UNITS.get(unit)}` : text;
}

function ParameterSlider({ parameter, all }: { parameter: Parameter; all: Parameter[] }) {
  const path = ['parameters', parameter.name];
  const [firstText] = useState(outline.value.textAt(path));
  const writtenUnit = /^[-+\d.,e]+ +([a-zA-Z]\S*)$/.exec(firstText)?.[1] ?? '';
  const factor = HANDY_UNITS.get(writtenUnit);
  const value = parameter.value * (factor ?? 1);
  const range = rangeOf(parameter, all)?.map((end) => end * (factor ?? 1)) as Range | undefined;
  const suffix = factor || writtenUnit === parameter.unit ? writtenUnit : '';
  const isCount = parameter.unit === '' && /^\d+$/.test(firstText) && Number(firstText) > 1;
  return (
    <Slider
      label={parameterLabel(parameter.name)}
      unit={factor ? writtenUnit.replace('deg', '°') : parameter.unit}
      value={value}
      range={range ?? rangeAround(value)}
      whole={parameter.isWhole || isCount}
      onChange={(text) => setKey(path, withUnit(text, suffix))}
    />
  );
}

export function Parameters({ parameters }: { parameters: Parameter[] }) {
  const free = parameters.filter(({ name }) => !outline.value.isDerived(['parameters', name]));
  if (free.length === 0) return null;
  return (
    <section>
      <h2>{t().parameters}</h2>
      {free.map((parameter) => (
        <ParameterSlider key={parameter.name} parameter={parameter} all={parameters} />
      ))}
    </section>
  );
}
