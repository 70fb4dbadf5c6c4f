/** What an impact does. */
import { defineLesson, figure, finalVelocities, velocityList, type Findings } from './lesson';

const equalMasses = (restitution: number) => `material: {restitution: ${restitution}}
bodies:
  - {name: A, position: 1, radius: 0.5, mass: 1, velocity: 3}
  - {name: B, position: 5, radius: 0.5, mass: 1}
  - {name: C, position: 8, radius: 0.5, mass: 1}
`;

function lastCartsVelocity({ events, end }: Findings) {
  const value = finalVelocities(end).at(-1);
  const lost = figure(events.reduce((sum, { energyLost }) => sum + energyLost, 0));
  return value === undefined ? undefined : { value, facts: { velocities: velocityList(end), lost } };
}

export const elasticRow = defineLesson<'velocities' | 'lost'>({
  id: 'equal-elastic',
  scene: equalMasses(1),
  asks: 'm/s',
  answer: lastCartsVelocity,
  words: {
    en: {
      title: 'Three equal masses, e = 1',
      introduction: 'At a restitution of 1, two bodies part as fast as they met. B and C wait at rest.',
      question: 'How fast does C move in the end?',
      explain: ({ velocities, lost }) =>
        `The carts end at ${velocities} m/s, and ${lost} J is lost. Equal masses at e = 1 swap their velocities, so the motion is handed down the row.`,
      further: 'Double the mass of B. Which cart goes backwards?',
    },
    es: {
      title: 'Tres masas iguales, e = 1',
      introduction: 'Con restitución 1, dos cuerpos se separan tan rápido como se acercaban. B y C esperan en reposo.',
      question: '¿A qué velocidad se mueve C al final?',
      explain: ({ velocities, lost }) =>
        `Los carritos terminan a ${velocities} m/s y se pierden ${lost} J. Con e = 1, las masas iguales intercambian sus velocidades, así que el movimiento pasa de uno a otro.`,
      further: 'Duplica la masa de B. ¿Qué carrito retrocede?',
    },
  },
});

export const plasticRow = defineLesson<'velocities' | 'lost'>({
  id: 'equal-plastic',
  scene: equalMasses(0),
  layers: ['velocity', 'centre'],
  asks: 'm/s',
  answer: lastCartsVelocity,
  words: {
    en: {
      title: 'Three equal masses, e = 0',
      introduction: 'At a restitution of 0, bodies that meet go on together. Momentum is kept all the same.',
      question: 'How fast does C move in the end?',
      explain: ({ velocities, lost }) =>
        `The carts end at ${velocities} m/s. At e = 0 the momentum is shared by all the mass that has joined up, and ${lost} J of kinetic energy is lost on the way. The centre of mass never changes its pace.`,
      further: 'Watch it from the frame of the centre of mass. What motion is left at the end?',
    },
    es: {
      title: 'Tres masas iguales, e = 0',
      introduction: 'Con restitución 0, los cuerpos que chocan siguen juntos. Aun así, el momento lineal se conserva.',
      question: '¿A qué velocidad se mueve C al final?',
      explain: ({ velocities, lost }) =>
        `Los carritos terminan a ${velocities} m/s. Con e = 0 el momento se reparte entre toda la masa que se ha unido, y por el camino se pierden ${lost} J de energía cinética. El centro de masa nunca cambia de velocidad.`,
      further: 'Míralo desde el sistema del centro de masa. ¿Qué movimiento queda al final?',
    },
  },
});

export const oldState = defineLesson<'first' | 'second' | 'before' | 'after'>({
  id: 'old-state',
  scene: `bodies:
  - {name: A, position: 1, radius: 0.5, mass: 1, velocity: 4}
  - {name: B, position: 6, radius: 0.5, mass: 1, velocity: 1}
`,
  layers: ['velocity', 'momentum'],
  asks: 'm/s',
  answer({ events: [impact] }) {
    const [first, second] = impact?.parties.map(({ motion }) => motion?.after.velocity[0]) ?? [];
    if (!impact || second === undefined) return undefined;
    const [before, after] = [figure(impact.total.before.momentum[0]), figure(impact.total.after.momentum[0])];
    return { value: second, facts: { first: figure(first), second: figure(second), before, after } };
  },
  words: {
    en: {
      title: 'Both velocities from the old state',
      introduction:
        'Equal masses at e = 1 swap velocities. A program says “give A the velocity of B, then give B the velocity of A”, and both carts leave at the same slow pace. Something is wrong.',
      question: 'What should the velocity of B be after the impact?',
      explain: ({ first, second, before, after }) =>
        `A leaves at ${first} m/s and B at ${second} m/s. The momentum is ${before} kg·m/s before and ${after} kg·m/s after. One impulse acts on both at once, so both new velocities must come from the old ones. The program had already overwritten A's when it worked out B's.`,
      further: 'Press Next collision, and find the one impulse in the working.',
    },
    es: {
      title: 'Las dos velocidades, del estado anterior',
      introduction:
        'Con e = 1, las masas iguales intercambian velocidades. Un programa dice «dale a A la velocidad de B y luego a B la de A», y los dos carritos salen igual de lentos. Algo falla.',
      question: '¿Cuál debería ser la velocidad de B después del choque?',
      explain: ({ first, second, before, after }) =>
        `A sale a ${first} m/s y B a ${second} m/s. El momento es de ${before} kg·m/s antes y de ${after} kg·m/s después. Un mismo impulso actúa a la vez sobre ambos, así que las dos velocidades nuevas deben salir de las antiguas. El programa ya había sobrescrito la de A al calcular la de B.`,
      further: 'Pulsa Siguiente choque y busca ese único impulso en los cálculos.',
    },
  },
});

export const simultaneous = defineLesson<'velocities'>({
  id: 'simultaneous',
  scene: `material: {restitution: 0.5}
bodies:
  - {name: A, position: -4, radius: 0.5, mass: 1, velocity: 2}
  - {name: B, position: 0, radius: 0.5, mass: 1}
  - {name: C, position: 4, radius: 0.5, mass: 1, velocity: -2}
`,
  asks: 'm/s',
  answer({ end }) {
    const value = finalVelocities(end)[1];
    return value === undefined ? undefined : { value, facts: { velocities: velocityList(end) } };
  },
  words: {
    en: {
      title: 'Simultaneous contacts',
      introduction: 'A and C reach B at the same instant, from opposite sides. The scene looks the same in a mirror.',
      question: 'What is the velocity of B afterwards?',
      explain: ({ velocities }) =>
        `The carts end at ${velocities} m/s. Solved together, the two contacts keep the mirror symmetry. Taken one pair at a time they keep the momentum, but the outcome depends on which pair happens to be listed first.`,
      further: 'In the controls, take simultaneous contacts one pair at a time. Which way does B go?',
    },
    es: {
      title: 'Contactos simultáneos',
      introduction: 'A y C llegan a B en el mismo instante, desde lados opuestos. La escena se ve igual en un espejo.',
      question: '¿Cuál es la velocidad de B después?',
      explain: ({ velocities }) =>
        `Los carritos terminan a ${velocities} m/s. Resueltos a la vez, los dos contactos respetan la simetría. Resueltos uno por uno conservan el momento, pero el resultado depende de qué par figure primero en la lista.`,
      further: 'En los controles, resuelve los contactos simultáneos uno por uno. ¿Hacia dónde va B?',
    },
  },
});
