/** Opening, editing and undoing. A scene is taken only once the engine accepts it, so a refusal loses nothing. */
import { batch, signal } from '@preact/signals';
import type { Scene } from '../document/scene';
import { Stopped, type Engine } from '../engine/client';
import { EngineError, problemOf, type Problem, type Request, type Source } from '../engine/types';
import { language, t } from '../i18n';
import { withLocalNames } from '../i18n/examples';
import { usualLayers, usualSpeed } from './defaults';
import { enqueue, replaceEngine, send } from './driver';
import { sidebar } from './panels';
import { takeLoaded } from './reports';
import * as store from './store';
import { fitView } from './view';

const MOST_UNDOS = 100;

export const undoStack = signal<{ scene: Scene; draft: Source; opening: number }[]>([]);
let lastChange = '';
let openings = 0;

export function requestFor({ source, beside }: Scene): Request {
  const text = withLocalNames(source.text, store.examples.value);
  return { source: { ...source, text }, beside, language: language.value };
}

/** Loads a scene, and calls `onAccept` just before the store takes it. Returns the problem if it is refused. */
async function load(engine: Engine, scene: Scene, opening: number, onAccept: () => void) {
  try {
    const loaded = await engine.call('load', requestFor(scene));
    batch(() => {
      onAccept();
      const isAnother = opening !== store.setup.value?.opening;
      store.scene.value = scene;
      takeLoaded(loaded, opening);
      if (isAnother) presentAfresh(scene);
    });
    return null;
  } catch (error) {
    if (error instanceof Stopped) throw error;
    if (error instanceof EngineError && error.problem.isFatal) recover();
    return problemOf(error);
  }
}

function presentAfresh(scene: Scene) {
  store.layers.value = scene.layers ?? usualLayers();
  store.speed.value = usualSpeed();
  store.answerShown.value = false;
  fitView();
}

function recover() {
  replaceEngine();
  reload();
}

const currentOpening = () => store.setup.value?.opening ?? 0;

/** Makes way for a new scene. A run of changes with one key, such as a drag, is undone as one. */
function makeWay(key: string, draft: Source | null) {
  if (store.setup.value && (key !== lastChange || key === '')) {
    const before = store.scene.value;
    const entry = { scene: before, draft: draft ? store.draft.value : before.source, opening: currentOpening() };
    undoStack.value = [...undoStack.value.slice(1 - MOST_UNDOS), entry];
  }
  lastChange = key;
  if (draft) store.draft.value = draft;
  store.draftProblem.value = store.notice.value = null;
  store.playing.value = false;
}

function offerToMend({ source }: Scene, problem: Problem) {
  const run = () => {
    makeWay('', source);
    store.draftProblem.value = problem;
    sidebar.value = 'text';
  };
  store.showError(t().atLine(problem.line, problem.message), { label: t().mendText, run });
}

/** Opens another scene, and says whether it was accepted. */
export function openScene(scene: Scene) {
  return new Promise<boolean>((resolve) => {
    const run = async (engine: Engine) => {
      const problem = await load(engine, scene, ++openings, () => makeWay('', scene.source));
      if (problem) offerToMend(scene, problem);
      resolve(!problem);
    };
    enqueue({ key: 'open', run: (engine) => run(engine).finally(() => resolve(false)) });
  });
}

/** Changes the scene. `key` names what is being changed. */
export function changeScene(key: string, change: (scene: Scene) => Scene) {
  const run = async (engine: Engine) => {
    const scene = change(store.scene.value);
    const problem = await load(engine, scene, currentOpening(), () => makeWay(key, scene.source));
    if (problem) store.showError(problem.message);
  };
  enqueue({ key, run });
}

export function editText(key: string, edit: (text: string) => string) {
  changeScene(key, (scene) => ({ ...scene, source: { ...scene.source, text: edit(scene.source.text) } }));
}

/** Runs what is in the editor, or marks what is wrong with it. */
export function applyDraft() {
  const run = async (engine: Engine) => {
    const scene = { ...store.scene.value, source: store.draft.value };
    store.draftProblem.value = await load(engine, scene, currentOpening(), () => makeWay('draft', null));
  };
  enqueue({ key: 'draft', run });
}

export function undo() {
  const entry = undoStack.value.at(-1);
  if (!entry) return;
  undoStack.value = undoStack.value.slice(0, -1);
  const restore = () => {
    lastChange = '';
    store.draft.value = entry.draft;
    store.draftProblem.value = store.notice.value = null;
    store.playing.value = false;
  };
  const run = async (engine: Engine) => {
    await load(engine, entry.scene, entry.opening, restore);
    if (entry.draft.text !== entry.scene.source.text) applyDraft();
  };
  enqueue({ key: 'undo', run });
}

/** Loads the same scene again, as after a change of language, and goes to `time` in it. */
export function reload(time = 0) {
  const run = async (engine: Engine) => {
    await load(engine, store.scene.value, currentOpening(), () => undefined);
    if (time > 0) send({ kind: 'seek', time });
    if (store.draftProblem.value) applyDraft();
  };
  if (store.setup.value) enqueue({ key: 'reload', run });
}
