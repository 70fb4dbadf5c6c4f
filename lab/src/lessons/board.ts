/** The board on the table's edge. */
import { unpackBodies } from '../engine/layout';
import { t } from '../i18n';
import { formatNumber } from '../i18n/numbers';
import { defineLesson, figure } from './lesson';

export const board = defineLesson<'slip' | 'liftoff' | 'landing' | 'degrees' | 'side'>({
  id: 'board',
  scene: { example: 'board' },
  asks: () => [t().topSide(true), t().topSide(false)],
  answer({ events, end }) {
    const body = unpackBodies(end.bodies).find(({ id }) => id === end.subject?.id);
    const liftoff = events.findLast(({ kind }) => kind === 'liftoff');
    const isUp = end.subject?.topSideUp;
    if (!body || !liftoff || typeof isUp !== 'boolean') return undefined;
    const facts = {
      slip: figure(events.find(({ kind }) => kind === 'slip')?.time ?? 0),
      liftoff: figure(liftoff.time),
      landing: figure(end.time),
      degrees: formatNumber((Math.abs(body.angle) * 180) / Math.PI, 3),
      side: t().landed(isUp),
    };
    return { value: t().topSide(isUp), facts };
  },
  words: {
    en: {
      title: 'The board on the edge',
      introduction:
        'A board lies with its centre just past the edge of a table, like a slice of toast. It pivots, slides and then flies, turning all the way down.',
      question: 'How does it land?',
      explain: ({ slip, liftoff, landing, degrees, side }) =>
        `Friction holds it until ${slip} s, and it leaves the edge at ${liftoff} s. From then on nothing changes its spin. It reaches the floor at ${landing} s, having turned ${degrees}°. ${side}.`,
      further: 'Find an overhang, or a table height, at which it lands the other way.',
    },
    es: {
      title: 'La tabla en el borde',
      introduction:
        'Una tabla tiene su centro apenas fuera del borde de una mesa, como una tostada. Pivota, desliza y luego vuela, girando durante toda la caída.',
      question: '¿Cómo cae?',
      explain: ({ slip, liftoff, landing, degrees, side }) =>
        `El rozamiento la sujeta hasta los ${slip} s, y deja el borde a los ${liftoff} s. Desde entonces nada cambia su giro. Llega al suelo a los ${landing} s, tras girar ${degrees}°. ${side}.`,
      further: 'Busca un voladizo, o una altura de la mesa, con que caiga del otro lado.',
    },
  },
});
