import { SPEED_COLOURS } from '../draw/palette';
import { difference, ZERO } from '../draw/vector';
import type { Body } from '../engine/layout';
import { t } from '../i18n';
import { formatCount, formatNumber } from '../i18n/numbers';
import type { RunView } from '../state/store';
import { framing, inCentreFrame } from '../state/view';
import { Heading, Name } from './parts';

type Column = [key: 'position' | 'velocity', axis: 0 | 1 | 2, symbol?: string];

const MOST_BODIES_SHOWN = 12;

/** For each dimension. In 3D there is room only for the velocity. */
// prettier-ignore
const COLUMNS: Column[][] = [
  [['position', 0], ['velocity', 0]],
  [['position', 0, 'x'], ['position', 1, 'y'], ['velocity', 0, 'vx'], ['velocity', 1, 'vy']],
  [['velocity', 0, 'vx'], ['velocity', 1, 'vy'], ['velocity', 2, 'vz']],
];

function CrowdCard({ count }: { count: number }) {
  return (
    <section class="card" aria-label={t().bodies}>
      <header>
        <h2>{t().bodies}</h2>
        <span class="when">{formatCount(count)}</span>
      </header>
      <p class="note speed-key">
        {t().slow}
        <i style={{ background: `linear-gradient(to right, ${SPEED_COLOURS.join()})` }} />
        {t().fast}
      </p>
    </section>
  );
}

export function NowCard({ run: { description, bodies, frame }, isNamed }: { run: RunView; isNamed: boolean }) {
  const { dimension, tracked } = description;
  if (tracked.length === 0) return isNamed ? null : <CrowdCard count={bodies.length} />;
  if (tracked.length > MOST_BODIES_SHOWN) return null;
  const origin = inCentreFrame.value ? frame.centre : { position: ZERO, velocity: ZERO };
  const title = isNamed ? `${t().now}: ${t().models[frame.model]}` : t().now;
  const columns = COLUMNS[dimension - 1] ?? [];
  const speed = framing.peek()?.speed ?? 1;
  const reading = (body: Body, [key, axis]: Column) => {
    const value = difference(body[key], origin[key])[axis];
    // Narrow columns have room for three decimals, unless the whole scene is tiny.
    const isNarrow = dimension > 1 && speed > 0.05;
    return isNarrow ? formatNumber(Number(value.toFixed(3)), 3) : formatNumber(value, dimension === 1 ? 4 : 2, speed);
  };
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <table class="now">
        <thead>
          <tr>
            <th scope="col">{t().body}</th>
            {columns.map(([key, , symbol], index) => (
              <Heading key={index} title={symbol ?? t()[key]} unit={key === 'position' ? 'm' : 'm/s'} />
            ))}
          </tr>
        </thead>
        <tbody>
          {bodies
            .filter(({ id }) => tracked.includes(id))
            .map((body) => (
              <tr key={body.id}>
                <th scope="row">
                  <Name description={description} id={body.id} />
                </th>
                {columns.map((column, index) => (
                  <td key={index}>{reading(body, column)}</td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}
