/** The examples in the gallery's order. An English title comes from the scene itself. */

export type Group = 'line' | 'plane' | 'rigid' | 'many';

interface Entry {
  en: string;
  es: [title: string, about: string];
}

export const GALLERY: Record<Group, Record<string, Entry>> = {
  line: {
    'three-carts': {
      en: 'The closer pair is not the first to meet.',
      es: ['Tres carritos', 'El par más cercano no es el primero en chocar.'],
    },
  },
  plane: {},
  rigid: {},
  many: {},
};
