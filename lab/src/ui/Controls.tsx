import type { Parameter } from '../engine/types';
import { t } from '../i18n';
import { parameterLabel } from '../i18n/examples';
import { outline, type Setup } from '../state/store';
import { BodyControls } from './BodyControls';
import { ModelControls, setKey } from './ModelControls';
import { rangeAround, Slider, type Range } from './Slider';

/** Wide enough to reach what is worth seeing. A board's overhang, say, goes up to half its length. */
function parameterRange({ name, value, least, most }: Parameter, all: Parameter[]): Range {
  const boardLength = all.find((other) => other.name === 'length')?.value;
  if (name === 'overhang' && boardLength) return [0, boardLength / 2];
  if (name.endsWith('friction')) return [0, 1];
  if (least !== null && most !== null && most - least <= 1) return [least, most];
  return rangeAround(value);
}

function Parameters({ parameters }: { parameters: Parameter[] }) {
  const free = parameters.filter(({ name }) => !outline.value.isDerived(['parameters', name]));
  if (free.length === 0) return null;
  return (
    <section>
      <h2>{t().parameters}</h2>
      {free.map((parameter) => (
        <Slider
          key={parameter.name}
          label={parameterLabel(parameter.name)}
          unit={parameter.unit}
          value={parameter.value}
          range={parameterRange(parameter, parameters)}
          whole={parameter.isWhole}
          onChange={(text) => setKey(['parameters', parameter.name], text)}
        />
      ))}
    </section>
  );
}

function ContactControls({ setup: { description } }: { setup: Setup }) {
  const { restitution, friction, gravity, dimension } = description;
  const isFree = (...path: string[]) => !outline.value.isDerived(path);
  const hasGravity = dimension === 2 && gravity[0] === 0 && gravity[1] <= 0 && isFree('gravity');
  const downwards = (text: string) => ['0', /^[\d.]/.test(text) ? `-${text}` : `-(${text})`];
  return (
    <section>
      <h2>{t().contact}</h2>
      {isFree('material', 'restitution') && (
        <Slider
          label={t().restitution}
          value={restitution}
          range={[0, 1]}
          onChange={(text) => setKey(['material', 'restitution'], text)}
        />
      )}
      {dimension > 1 && isFree('material', 'friction') && (
        <Slider
          label={t().friction}
          value={friction}
          range={[0, 1]}
          onChange={(text) => setKey(['material', 'friction'], text)}
        />
      )}
      {hasGravity && (
        <Slider
          label={t().gravity}
          unit="m/s²"
          value={-gravity[1]}
          range={[0, 20]}
          onChange={(text) => setKey(['gravity'], downwards(text))}
        />
      )}
    </section>
  );
}

export function Controls({ setup }: { setup: Setup }) {
  return (
    <div class="controls" key={setup.opening}>
      <Parameters parameters={setup.description.parameters} />
      <ModelControls setup={setup} />
      <ContactControls setup={setup} />
      <BodyControls setup={setup} />
    </div>
  );
}
