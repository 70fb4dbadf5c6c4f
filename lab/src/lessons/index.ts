import { sceneFromText } from '../document/scene';
import { openScene } from '../state/scenes';
import { examples } from '../state/store';
import { board } from './board';
import { elasticRow, oldState, plasticRow, simultaneous } from './impacts';
import type { Lesson } from './lesson';
import { eventOrder, largeStep, timeToContact, whichPair } from './timing';

export const LESSONS = [
  timeToContact,
  whichPair,
  elasticRow,
  plasticRow,
  oldState,
  largeStep,
  eventOrder,
  simultaneous,
  board,
];

export const findLesson = (id: string | undefined) => LESSONS.find((lesson) => lesson.id === id);

export function openLesson({ id, scene, layers }: Lesson) {
  const text = typeof scene === 'string' ? scene : examples.value.find(({ name }) => name === scene.example)?.text;
  return openScene({ ...sceneFromText(text ?? ''), layers, lesson: id });
}
