import { t } from '../i18n';
import { outline, type Setup } from '../state/store';
import { BodyControls } from './BodyControls';
import { ModelControls, setKey } from './ModelControls';
import { Parameters } from './Parameters';
import { Slider } from './Slider';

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
      {dimension > 1 && !outline.value.has(['materials']) && isFree('material', 'friction') && (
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
