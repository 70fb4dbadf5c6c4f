/** When bodies meet, and in what order. */
import type { Candidate } from '../engine/types';
import { t } from '../i18n';
import { defineLesson, figure, partiesOf, velocityList, yesOrNo } from './lesson';

const pairOf = ({ between }: Candidate) => t().list(between);

export const timeToContact = defineLesson<'gap' | 'closing' | 'time'>({
  id: 'time-to-contact',
  scene: `bodies:
  - {name: A, position: 1, radius: 0.5, mass: 1, velocity: 3}
  - {name: B, position: 7, radius: 0.5, mass: 1, velocity: 1}
`,
  asks: 's',
  answer({ start }) {
    const [pair] = start.frame.candidates ?? [];
    if (!pair?.time) return undefined;
    return {
      value: pair.time,
      facts: { gap: figure(pair.gap), closing: figure(pair.closingSpeed), time: figure(pair.time) },
    };
  },
  words: {
    en: {
      title: 'Time to contact',
      introduction:
        'A is catching up with B. Positions are those of their centres, and each cart reaches one radius ahead and behind.',
      question: 'After how many seconds do they touch?',
      explain: ({ gap, closing, time }) =>
        `The gap between their surfaces is ${gap} m, and it shrinks by ${closing} m each second. They touch after ${gap} ÷ ${closing} = ${time} s.`,
      further: 'Add 2 m/s to both velocities. Does the time change?',
    },
    es: {
      title: 'Tiempo hasta el contacto',
      introduction:
        'A está alcanzando a B. Las posiciones son las de sus centros, y cada carrito se extiende un radio hacia cada lado.',
      question: '¿Al cabo de cuántos segundos se tocan?',
      explain: ({ gap, closing, time }) =>
        `El hueco entre sus superficies es de ${gap} m y se reduce ${closing} m cada segundo. Se tocan al cabo de ${gap} ÷ ${closing} = ${time} s.`,
      further: 'Suma 2 m/s a las dos velocidades. ¿Cambia el tiempo?',
    },
  },
});

const ONE_TWO_ONE = `material: {restitution: 0.8}
bodies:
  - {name: A, position: 2, radius: 0.5, mass: 1, velocity: 4}
  - {name: B, position: 8, radius: 0.5, mass: 2, velocity: 1}
  - {name: C, position: 12, radius: 0.5, mass: 1}
`;

export const whichPair = defineLesson<'pair' | 'times'>({
  id: 'which-pair',
  scene: ONE_TWO_ONE,
  asks: (start) => (start.frame.candidates ?? []).map(pairOf).sort().slice(0, 6),
  answer({ start }) {
    const meeting = (start.frame.candidates ?? []).filter(({ time }) => time !== null);
    if (!meeting[0]) return undefined;
    const times = meeting.map(
      (pair) => `${pairOf(pair)}: ${figure(pair.gap)} m ÷ ${figure(pair.closingSpeed)} m/s = ${figure(pair.time)} s`,
    );
    return { value: pairOf(meeting[0]), facts: { pair: pairOf(meeting[0]), times: times.join('\n') } };
  },
  words: {
    en: {
      title: 'Which pair is first?',
      introduction: 'On a track only neighbours can meet. Look at how far apart each pair is, and how fast it closes.',
      question: 'Which two carts collide first?',
      explain: ({ pair, times }) =>
        `${pair}. What decides is the time to contact, and not the distance.\n${times}\nAfter that impact the other times no longer hold, and must be worked out again.`,
      further: 'Slow A down until the other pair wins. At what velocity is it a tie?',
    },
    es: {
      title: '¿Qué par choca primero?',
      introduction:
        'En un riel solo pueden chocar los vecinos. Fíjate en qué separa a cada par y qué tan rápido se acerca.',
      question: '¿Qué dos carritos chocan primero?',
      explain: ({ pair, times }) =>
        `${pair}. Lo que decide es el tiempo hasta el contacto, no la distancia.\n${times}\nTras ese choque, los demás tiempos ya no valen y hay que calcularlos de nuevo.`,
      further: 'Frena a A hasta que gane el otro par. ¿Con qué velocidad empatan?',
    },
  },
});

export const eventOrder = defineLesson<'events' | 'velocities'>({
  id: 'event-order',
  scene: ONE_TWO_ONE,
  asks: yesOrNo,
  answer({ events, end }) {
    const [first] = events;
    if (!first) return undefined;
    const repeats = events.slice(1).some((event) => partiesOf(event) === partiesOf(first));
    const lines = events.slice(0, 8).map((event) => {
      const after = event.parties.flatMap(({ name, motion }) =>
        motion ? `${name} → ${figure(motion.after.velocity[0])} m/s` : [],
      );
      return `${figure(event.time)} s: ${after.join('; ')}`;
    });
    return { value: repeats ? t().yes : t().no, facts: { events: lines.join('\n'), velocities: velocityList(end) } };
  },
  words: {
    en: {
      title: 'Masses 1, 2, 1 at e = 0.8',
      introduction:
        'Each impact starts from what the one before left. A hits the heavier B, which goes on to hit C and is slowed again.',
      question: 'Does the first pair collide a second time?',
      explain: ({ events, velocities }) =>
        `${events}\nThe carts end at ${velocities} m/s. It is over only when no cart is faster than the one ahead of it.`,
      further: 'Lower the restitution. Below what value does A catch up with B again?',
    },
    es: {
      title: 'Masas 1, 2, 1 con e = 0,8',
      introduction:
        'Cada choque parte de lo que dejó el anterior. A golpea a B, que es más pesado; B golpea después a C y vuelve a frenarse.',
      question: '¿Choca el primer par por segunda vez?',
      explain: ({ events, velocities }) =>
        `${events}\nLos carritos terminan a ${velocities} m/s. Todo acaba solo cuando ninguno va más rápido que el de delante.`,
      further: 'Baja la restitución. ¿Por debajo de qué valor vuelve A a alcanzar a B?',
    },
  },
});

export const largeStep = defineLesson<'step' | 'travel' | 'width' | 'tunnelled'>({
  id: 'large-step',
  scene: `model: impulse
impulse: {step: 0.5, detection: overlap}
until: 3
bodies:
  - {name: A, position: 0, radius: 0.5, mass: 1, velocity: 6}
  - {name: B, position: 7.5, radius: 0.5, mass: 1}
`,
  layers: ['velocity', 'strobe'],
  asks: yesOrNo,
  answer({ start, end }) {
    const [[a, b], { step }] = [start.bodies, start.description];
    if (!a || !b || step === null) return undefined;
    const facts = {
      step: figure(step),
      travel: figure(Math.abs(a.velocity[0] - b.velocity[0]) * step),
      width: figure(2 * (a.radius + b.radius)),
      tunnelled: figure(end.audit.tunnelled),
    };
    return { value: end.collisions > 0 ? t().yes : t().no, facts };
  },
  words: {
    en: {
      title: 'What a large step does',
      introduction:
        'A simple program moves every body by a fixed step of time, and only then looks for overlaps. A is heading straight for B.',
      question: 'Will this program notice the collision?',
      explain: ({ step, travel, width, tunnelled }) =>
        `In a step of ${step} s, A gains ${travel} m on B, and they overlap along only ${width} m of the way. A longer jump can clear that stretch: this is tunnelling. Pairs that the audit saw pass through: ${tunnelled}.`,
      further: 'Move the time step slider. Which steps are safe wherever B starts?',
    },
    es: {
      title: 'Qué hace un paso grande',
      introduction:
        'Un programa sencillo mueve todos los cuerpos durante un paso fijo de tiempo, y solo entonces busca solapamientos. A va derecho hacia B.',
      question: '¿Detectará este programa el choque?',
      explain: ({ step, travel, width, tunnelled }) =>
        `En un paso de ${step} s, A avanza ${travel} m respecto de B, y solo se solapan a lo largo de ${width} m. Un salto más largo puede pasar de largo ese tramo: es el efecto túnel. Pares que la auditoría vio atravesarse: ${tunnelled}.`,
      further: 'Mueve el control del paso de tiempo. ¿Qué pasos son seguros, empiece donde empiece B?',
    },
  },
});
