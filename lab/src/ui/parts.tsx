/** Small parts that the cards share. */
import type { ComponentChildren } from 'preact';
import { bodyColour } from '../draw/palette';
import type { Description } from '../engine/types';

/** A body's name beside its colour. */
export function Name({ description, id, name }: { description: Description; id: number; name?: string }) {
  return (
    <span class="body-name" style={{ '--accent': bodyColour(description, id) }}>
      <i class="dot" />
      <span>{name ?? description.names[id]}</span>
    </span>
  );
}

export function Heading({ title, unit }: { title: string; unit: string }) {
  return (
    <th scope="col">
      {title}
      <span class="unit">{unit}</span>
    </th>
  );
}

export function Fact({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="fact">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
