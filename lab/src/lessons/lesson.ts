/** A lesson is a scene, a question, and a way to read the answer off the engine's run. None stores an answer. */
import { unpackBodies } from '../engine/layout';
import type { ContactEvent, Frame, Language } from '../engine/types';
import { t } from '../i18n';
import { formatNumber } from '../i18n/numbers';
import type { Layer } from '../document/scene';
import type { Setup } from '../state/store';

/** What the engine found. */
export interface Findings {
  start: Setup;
  events: ContactEvent[];
  end: Frame;
}

export interface Answer<Fact extends string> {
  /** A number, or the text of the right choice. */
  value: number | string;
  facts: Record<Fact, string>;
}

export interface Wording<Fact extends string> {
  title: string;
  introduction: string;
  question: string;
  explain(facts: Record<Fact, string>): string;
  /** Something to try next. */
  further: string;
}

export interface Lesson<Fact extends string = string> {
  /** Links store this. */
  id: string;
  /** Its text, or the name of a built-in example. */
  scene: string | { example: string };
  layers?: Layer[];
  words: Record<Language, Wording<Fact>>;
  /** The unit of a numerical answer, or else the choices. */
  asks: string | ((start: Setup) => string[]);
  /** Undefined if the scene has been changed so that the question no longer applies. */
  answer(findings: Findings): Answer<Fact> | undefined;
}

export const defineLesson = <Fact extends string>(lesson: Lesson<Fact>): Lesson => lesson;

export const figure = (value: number | null | undefined) => formatNumber(value ?? null, 4, 1);
export const partiesOf = (event: ContactEvent) => t().list(event.parties.map(({ name }) => name));
export const yesOrNo = () => [t().yes, t().no];

export const finalVelocities = ({ bodies }: Frame) => unpackBodies(bodies).map(({ velocity }) => velocity[0]);
export const velocityList = (end: Frame) => t().list(finalVelocities(end).map(figure));
