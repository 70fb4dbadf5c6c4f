import { bodyColour } from '../draw/palette';
import type { Description } from '../engine/types';

/** A body's name beside its colour. */
export function Name({ description, id, name }: { description: Description; id: number; name?: string }) {
  return (
    <span class="body-name" style={{ '--accent': bodyColour(description, id) }}>
      <i class="dot" />
      {name ?? description.names[id]}
    </span>
  );
}
