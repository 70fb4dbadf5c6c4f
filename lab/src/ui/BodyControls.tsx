import { useState } from 'preact/hooks';
import { without, withValue, type Path } from '../document/edit';
import { bodyColour } from '../draw/palette';
import { roundStep } from '../draw/vector';
import type { Body } from '../engine/layout';
import { t } from '../i18n';
import { formatCount } from '../i18n/numbers';
import { addBody, entryOf, removeBody, setComponent, type VectorKey } from '../state/bodies';
import { editText } from '../state/scenes';
import { outline, type Setup } from '../state/store';
import { framing } from '../state/view';
import { Button } from './Icon';
import { setKey } from './ModelControls';
import { positiveRange, rangeAround, Slider, type Range } from './Slider';

interface BodyProps {
  setup: Setup;
  body: Body;
  entry: Path;
}

const MOST_LISTED = 24;
const AXES = ['x', 'y', 'z'];

const nameOf = ({ setup, body }: BodyProps) => setup.description.names[body.id] ?? '';

function VectorSliders(props: BodyProps & { quantity: VectorKey }) {
  const { setup, body, entry, quantity } = props;
  const { dimension } = setup.description;
  const seen = framing.peek();
  const rangeOf = (axis: number): Range => {
    if (quantity === 'velocity' || !seen) return rangeAround(seen?.speed ?? 1, true);
    const grain = roundStep(((seen.max[axis] ?? 1) - (seen.min[axis] ?? 0) || 1) / 10);
    return [(seen.min[axis] ?? 0) - grain, (seen.max[axis] ?? 1) + grain];
  };
  return AXES.slice(0, dimension).map((letter, axis) => {
    const label = dimension === 1 ? t()[quantity] : `${t()[quantity]} ${letter}`;
    if (outline.value.isDerived(dimension === 1 ? [...entry, quantity] : [...entry, quantity, axis])) return null;
    return (
      <Slider
        key={letter}
        label={label}
        name={t().ofBody(label, nameOf(props))}
        unit={quantity === 'velocity' ? 'm/s' : 'm'}
        value={body[quantity][axis] ?? 0}
        range={rangeOf(axis)}
        onChange={(text) => setComponent(body, quantity, axis, text)}
      />
    );
  });
}

function SizeSlider(props: BodyProps & { quantity: 'mass' | 'radius' }) {
  const { body, entry, quantity } = props;
  const path = [...entry, quantity];
  if (outline.value.isDerived(path)) return null;
  // Bodies of a like size share a scale, so that their sliders can be compared at a glance.
  const comparable = props.setup.bodies
    .slice(0, MOST_LISTED)
    .map((other) => other[quantity])
    .filter((size) => size <= 10 * body[quantity] && size >= body[quantity] / 10);
  const setMass = (typed: string) =>
    editText(path.join('.'), (text) => withValue(without(text, [...entry, 'density']), path, typed));
  return (
    <Slider
      label={t()[quantity]}
      name={t().ofBody(t()[quantity], nameOf(props))}
      unit={quantity === 'mass' ? 'kg' : 'm'}
      value={body[quantity]}
      range={positiveRange(Math.max(...comparable))}
      onChange={quantity === 'mass' ? setMass : (typed) => setKey(path, typed)}
    />
  );
}

function BodyCard(props: BodyProps) {
  const { description } = props.setup;
  const [isOpen, setOpen] = useState(false);
  const name = nameOf(props);
  const isRound = description.kinds[props.body.kind]?.vertices.length === 0;
  return (
    <div class="body" role="group" aria-label={name} style={{ '--accent': bodyColour(description, props.body.id) }}>
      <header>
        <i class="dot" />
        <h3>{name}</h3>
        <Button icon="more" label={t().moreOf(name)} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
        <Button icon="close" label={t().removeBody(name)} onClick={() => removeBody(props.body)} />
      </header>
      <SizeSlider {...props} quantity="mass" />
      <VectorSliders {...props} quantity="velocity" />
      {isOpen && <VectorSliders {...props} quantity="position" />}
      {isOpen && isRound && <SizeSlider {...props} quantity="radius" />}
    </div>
  );
}

export function BodyControls({ setup }: { setup: Setup }) {
  const { kinds, names, bodyCount } = setup.description;
  const freeCount = setup.bodies.filter((body) => !kinds[body.kind]?.fixed).length;
  const listed = setup.bodies
    .slice(0, names.length)
    .flatMap((body) => {
      const entry = kinds[body.kind]?.fixed ? null : entryOf(body);
      return entry ? { body, entry } : [];
    })
    .slice(0, MOST_LISTED);
  if (bodyCount === 0) return null;
  return (
    <section>
      <h2>{t().bodies}</h2>
      {listed.map(({ body, entry }) => (
        <BodyCard key={`${body.id} ${names[body.id]}`} setup={setup} body={body} entry={entry} />
      ))}
      {freeCount > listed.length && <p class="note">{t().otherBodies(formatCount(freeCount - listed.length))}</p>}
      <Button icon="plus" label={t().addBody} look="outlined wide" labelled onClick={addBody} />
    </section>
  );
}
