/** The examples in the gallery's order: a line in English, then a title and a line in Spanish.
 * The English title is the scene's own. */

export type Group = 'line' | 'plane' | 'rigid' | 'many';

type Entry = [about: string, spanishTitle: string, spanishAbout: string];

export const GALLERY: Record<Group, Record<string, Entry>> = {
  line: {
    'three-carts': [
      'The closer pair is not the first to meet.',
      'Tres carritos',
      'El par más cercano no es el primero en chocar.',
    ],
    'equal-masses': [
      'The motion is handed down the row.',
      'Masas iguales, choque elástico',
      'El movimiento pasa de un carrito a otro.',
    ],
    'equal-masses-plastic': [
      'With no bounce, all three go on together.',
      'Masas iguales, choque plástico',
      'Sin rebote, los tres siguen juntos.',
    ],
    cradle: [
      'One strikes four that touch, and one leaves.',
      'Péndulo de Newton',
      'Uno golpea a cuatro que se tocan, y sale uno.',
    ],
    'digits-of-pi': [
      'Two blocks and a wall count out 3, 31, 314.',
      'Las cifras de pi',
      'Dos bloques y una pared cuentan 3, 31, 314.',
    ],
  },
  plane: {
    'bouncing-ball': [
      'Endless bounces, in a finite time.',
      'Una pelota que rebota',
      'Infinitos rebotes en un tiempo finito.',
    ],
    'pool-break': [
      'Sixteen balls in one simultaneous impact.',
      'Saque de billar',
      'Dieciséis bolas en un solo choque simultáneo.',
    ],
    'hertz-cradle': [
      'Steel balls are springs, and the blow takes time.',
      'Un péndulo de Newton real',
      'Las bolas de acero son resortes, y el golpe tarda en pasar.',
    ],
    bullet: [
      'A long step misses the hit, and the audit says so.',
      'Una bala que atraviesa',
      'Un paso largo se salta el choque, y la auditoría lo advierte.',
    ],
    'galton-board': [
      'Beads fall through pegs into a bell curve.',
      'Tablero de Galton',
      'Las cuentas caen entre clavos y forman una campana.',
    ],
  },
  rigid: {
    board: [
      'It pivots, slides and flies. Which side lands up?',
      'Una tabla cae de la mesa',
      'Pivota, desliza y vuela. ¿De qué lado cae?',
    ],
    'ball-off-a-table': [
      'A slow ball rolls round the edge before it leaves.',
      'Una bola rueda fuera de la mesa',
      'Si va despacio, gira sobre el borde antes de soltarse.',
    ],
    ladder: [
      'It leaves the wall before it reaches the floor.',
      'Una escalera resbala',
      'Se separa de la pared antes de llegar al suelo.',
    ],
    'toppling-rod': [
      'Friction decides which way the foot slips.',
      'Una varilla se vuelca',
      'El rozamiento decide hacia dónde resbala el pie.',
    ],
    'rocking-block': [
      'It loses the same share of its spin at each landing.',
      'Un bloque se balancea',
      'En cada apoyo pierde la misma fracción de su giro.',
    ],
    'sliding-disk': [
      'It rolls at two thirds of its first speed.',
      'Un disco desliza y luego rueda',
      'Termina rodando a dos tercios de su rapidez inicial.',
    ],
    slope: [
      'How steep can it be before the block slips?',
      'Un bloque en una rampa',
      '¿Cuánto se puede inclinar antes de que deslice?',
    ],
    dominoes: ['Each knocks over the next.', 'Diez fichas de dominó', 'Cada una tumba a la siguiente.'],
  },
  many: {
    cloud: [
      'Switch between springs and exit velocities.',
      'Una nube en una caja',
      'Cambia entre resortes y velocidades de salida.',
    ],
    'hard-spheres': ['A crystal melts, in 3D.', 'Fluido de esferas duras', 'Un cristal se funde, en 3D.'],
    'cooling-gas': [
      'Inelastic disks slow down and gather in clumps.',
      'Un gas que se enfría',
      'Los discos inelásticos se frenan y forman grumos.',
    ],
    packing: ['Spheres grow until they jam.', 'Empaquetamiento al azar', 'Las esferas crecen hasta atascarse.'],
    'vibrated-bed': [
      'The floor gives back what the impacts take.',
      'Lecho vibrado',
      'El suelo devuelve lo que quitan los choques.',
    ],
    pile: [
      'Rough disks fall through a funnel and come to rest.',
      'Un montón de discos',
      'Unos discos rugosos caen por un embudo y se detienen.',
    ],
    'sand-pile': [
      'Grains stand in a heap only if they resist rolling.',
      'Un montón de arena',
      'Los granos solo se amontonan si les cuesta rodar.',
    ],
    hopper: ['Grains leave at one rate, or jam.', 'Una tolva', 'Los granos salen a ritmo constante, o se atascan.'],
    'shaken-bed': [
      'The large grain rises to the top.',
      'Un lecho sacudido',
      'El grano grande sube hasta la superficie.',
    ],
    chute: [
      'Grains flow down a rough slope, in 3D.',
      'Flujo por una rampa',
      'Los granos bajan por una pendiente rugosa, en 3D.',
    ],
  },
};
