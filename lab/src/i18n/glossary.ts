/** Spanish for the words that the built-in examples use as names. */

const glossary = (words: Record<string, string>) => new Map(Object.entries(words));

export const NAMES = glossary({
  ball: 'bola', bullet: 'bala', cue: 'blanca', heavy: 'pesado', light: 'ligero', left: 'izquierda', right: 'derecha', 'left chute': 'canal izquierdo', 'right chute': 'canal derecho', nut: 'nuez',
  block: 'bloque',
  board: 'tabla',
  disk: 'disco',
  floor: 'suelo',
  ladder: 'escalera',
  ramp: 'rampa',
  rod: 'varilla',
  table: 'mesa',
  wall: 'pared',
});

export const PARAMETERS = glossary({
  aim: 'Dirección', count: 'Número', digits: 'Cifras', hertz: 'Frecuencia', opening: 'Abertura', packing: 'Fracción ocupada', restitution: 'Restitución', rolling: 'Rodadura', shaking: 'Sacudida',
  floor_friction: 'Fricción del suelo',
  friction: 'Fricción',
  height: 'Altura',
  lean: 'Inclinación',
  length: 'Longitud',
  overhang: 'Voladizo',
  push: 'Empujón',
  radius: 'Radio',
  slope: 'Pendiente',
  spacing: 'Separación',
  speed: 'Rapidez',
  spin: 'Giro',
  static_friction: 'Fricción estática',
  temperature: 'Temperatura',
  thickness: 'Grosor',
  tilt: 'Inclinación',
  wall_friction: 'Fricción de la pared',
  width: 'Ancho',
});
