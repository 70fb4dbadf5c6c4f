import { without, withValue, type Path, type Value } from '../document/edit';
import { MODELS, withoutPlace, type Description, type Model } from '../engine/types';
import { t } from '../i18n';
import { changeScene, editText } from '../state/scenes';
import { horizon, outline, scene, showError, type Setup } from '../state/store';
import { Button } from './Icon';
import { Slider, type Range } from './Slider';

export const setKey = (path: Path, value: Value) => editText(path.join('.'), (text) => withValue(text, path, value));

function chooseModel(model: Model, current: Model) {
  changeScene('model', ({ source, beside, ...rest }) => ({
    ...rest,
    source: { ...source, text: withValue(source.text, ['model'], model) },
    beside: beside === model ? current : beside,
  }));
}

const freeModel = () => editText('model', (text) => without(text, ['model']));

function Switch({ label, isOn, onChange }: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

function StepSlider({ model, step, isNamed }: { model: Model; step: number; isNamed: boolean }) {
  const path = [model, 'step'];
  // Exit velocities can take steps long enough to tunnel. Springs soon go unstable.
  const range: Range = model === 'impulse' ? [step / 100, Math.max(step, horizon.peek() / 4)] : [step / 10, step * 30];
  const name = isNamed ? `${t().step}: ${t().models[model]}` : t().step;
  return (
    <div class="with-button">
      <Slider
        label={t().step}
        name={name}
        unit="s"
        value={step}
        range={range}
        logarithmic
        onChange={(text) => setKey(path, text)}
      />
      {outline.value.has(path) && (
        <Button icon="reset" label={t().usualStep} onClick={() => editText('', (text) => without(text, path))} />
      )}
    </div>
  );
}

function ModelOptions({ description, isNamed }: { description: Description; isNamed: boolean }) {
  const { model, step, overlapDetection, inOrder, tracked } = description;
  return (
    <>
      {isNamed && <h3>{t().models[model]}</h3>}
      {step !== null && <StepSlider model={model} step={step} isNamed={isNamed} />}
      {model === 'impulse' && (
        <Switch
          label={t().overlapDetection}
          isOn={overlapDetection}
          onChange={(isOn) => setKey(['impulse', 'detection'], isOn ? 'overlap' : 'swept')}
        />
      )}
      {model === 'events' && tracked.length > 2 && (
        <Switch
          label={t().inOrder}
          isOn={inOrder}
          onChange={(isOn) => setKey(['events', 'simultaneous'], isOn ? 'in_order' : 'together')}
        />
      )}
    </>
  );
}

function ModelChoice({ description: { model: current, refusals } }: { description: Description }) {
  return (
    <div class="segments" role="group" aria-label={t().model}>
      {MODELS.map((model) => {
        const refusal = refusals[model] && withoutPlace(refusals[model]);
        return (
          <button
            key={model}
            aria-pressed={model === current}
            aria-disabled={refusal !== undefined}
            title={refusal ?? t().modelAbout[model]}
            onClick={() => (refusal ? showError(refusal) : chooseModel(model, current))}
          >
            {t().models[model]}
          </button>
        );
      })}
    </div>
  );
}

export function ModelControls({ setup: { description, descriptions } }: { setup: Setup }) {
  const others = MODELS.filter((model) => model !== description.model && !description.refusals[model]);
  const compare = (name: string) =>
    changeScene('beside', (scene) => ({ ...scene, beside: MODELS.find((model) => model === name) ?? null }));
  return (
    <section>
      <h2>{t().model}</h2>
      <ModelChoice description={description} />
      <p class="note">{t().modelAbout[description.model]}</p>
      <Switch
        label={t().automaticModel}
        isOn={description.isAutomatic}
        onChange={(isOn) => (isOn ? freeModel() : chooseModel(description.model, description.model))}
      />
      {(others.length > 0 || scene.value.beside) && (
        <label class="choice">
          {t().beside}
          <select value={scene.value.beside ?? ''} onChange={({ currentTarget }) => compare(currentTarget.value)}>
            <option value="">{t().nothing}</option>
            {others.map((model) => (
              <option key={model} value={model}>
                {t().models[model]}
              </option>
            ))}
          </select>
        </label>
      )}
      {descriptions.map((each) => (
        <ModelOptions
          key={each.model}
          description={each}
          isNamed={descriptions.filter(({ step }) => step).length > 1}
        />
      ))}
    </section>
  );
}
