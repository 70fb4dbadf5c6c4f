import { useComputed } from '@preact/signals';
import { useState } from 'preact/hooks';
import { language, t } from '../i18n';
import { withDecimalPoint } from '../i18n/numbers';
import { findLesson, LESSONS, openLesson } from '../lessons';
import { figure, type Lesson } from '../lessons/lesson';
import { seek } from '../state/playback';
import { answerShown, runs, scene, setup, type Setup } from '../state/store';
import { Button, Icon } from './Icon';

/** A prediction made on paper is right if it is this near, as a share of the answer. */
const TOLERANCE = 0.02;

function isRight(prediction: string, answer: number | string) {
  if (typeof answer === 'string') return prediction === answer;
  const value = parseFloat(withDecimalPoint(prediction).replace('−', '-'));
  return Math.abs(value - answer) <= TOLERANCE * Math.abs(answer) + 1e-9;
}

function Question({
  lesson,
  start,
  onAnswer,
}: {
  lesson: Lesson;
  start: Setup;
  onAnswer: (prediction: string) => void;
}) {
  const [typed, setTyped] = useState('');
  if (typeof lesson.asks !== 'string') {
    return (
      <div class="answers" role="group" aria-label={t().yourAnswer}>
        {lesson.asks(start).map((choice) => (
          <button key={choice} class="button outlined" onClick={() => onAnswer(choice)}>
            {choice}
          </button>
        ))}
      </div>
    );
  }
  const submit = (event: Event) => {
    event.preventDefault();
    onAnswer(typed.trim());
  };
  return (
    <form class="answers" onSubmit={submit}>
      <label class="field">
        <input
          type="text"
          aria-label={t().yourAnswer}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <span>{lesson.asks}</span>
      </label>
      <button class="button primary">{typed.trim() ? t().check : t().showAnswer}</button>
    </form>
  );
}

function Explanation({ lesson, start, prediction }: { lesson: Lesson; start: Setup; prediction: string }) {
  const events = useComputed(() => runs.value[0]?.events ?? []).value;
  const end = useComputed(() => runs.value[0]?.outcome).value;
  const answer = end && lesson.answer({ start, events, end });
  const words = lesson.words[language.value];
  if (!answer) return <p class="note">{end ? t().noAnswer : t().working}</p>;
  const spelt = typeof answer.value === 'string' ? answer.value : `${figure(answer.value)} ${String(lesson.asks)}`;
  const hasIt = isRight(prediction, answer.value);
  return (
    <div role="status">
      {prediction && (
        <p class={hasIt ? 'verdict' : 'verdict missed'}>
          <Icon name={hasIt ? 'check' : 'close'} />
          {hasIt ? t().right : t().wrong(spelt)}
        </p>
      )}
      <p class="explanation">{words.explain(answer.facts)}</p>
      <p class="further">{words.further}</p>
    </div>
  );
}

function OpenLesson({ lesson, start }: { lesson: Lesson; start: Setup }) {
  // A prediction is marked only against the scene that it was made for.
  const [made, setMade] = useState({ prediction: '', text: '' });
  const words = lesson.words[language.value];
  const index = LESSONS.indexOf(lesson);
  const following = LESSONS[index + 1];
  const stamp = language.value + scene.value.source.text;
  const answer = (prediction: string) => {
    setMade({ prediction, text: stamp });
    answerShown.value = true;
    if (!runs.value[0]?.outcome) seek(Infinity);
  };
  return (
    <section class="card lesson" aria-label={words.title}>
      <header>
        <span class="eyebrow">{t().lessonNumber(index + 1, LESSONS.length)}</span>
        <Button
          icon="close"
          label={t().leaveLesson}
          onClick={() => (scene.value = { ...scene.value, lesson: undefined })}
        />
      </header>
      <h2>{words.title}</h2>
      <p>{words.introduction}</p>
      <p class="question">{words.question}</p>
      {answerShown.value ? (
        <Explanation lesson={lesson} start={start} prediction={made.text === stamp ? made.prediction : ''} />
      ) : (
        <Question lesson={lesson} start={start} onAnswer={answer} />
      )}
      {answerShown.value && following && (
        <button class="button outlined wide" onClick={() => void openLesson(following)}>
          {t().nextLesson}
        </button>
      )}
    </section>
  );
}

export function LessonCard() {
  const lesson = findLesson(scene.value.lesson);
  return lesson && setup.value ? <OpenLesson key={setup.value.opening} lesson={lesson} start={setup.value} /> : null;
}
