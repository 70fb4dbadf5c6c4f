/** Files and links, in and out. */
import { signal } from '@preact/signals';
import { decompress, isCompressed } from '../document/bytes';
import { fromFragment, fromPageData, LinkError, toFragment, toPageData } from '../document/link';
import { sceneFromText, type Scene } from '../document/scene';
import { Engine, Stopped } from '../engine/client';
import { problemOf, type Export } from '../engine/types';
import { t } from '../i18n';
import { currentEngine } from './driver';
import { openScene, requestFor } from './scenes';
import { clock, draft, horizon, layers, openEnded, scene, setup, showError } from './store';

const MOST_FILE_BYTES = 32 << 20;
const SCENE_FILE = /\.(ya?ml|json)(\.gz)?$/i;

/** The page as it arrived, before anything was drawn into it. */
const blankPage = document.documentElement.cloneNode(true) as HTMLElement;

/** The engine that is writing a file, if one is. It is apart from the one that plays. */
export const exporter = signal<Engine | null>(null);

const sceneAsShown = (): Scene => ({ ...scene.value, layers: layers.value });

function fileStem() {
  const words = setup.value?.description.title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join('-').slice(0, 60) ?? 'carom';
}

export function download(suffix: string, content: BlobPart, type: string) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = fileStem() + suffix;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const saveScene = () => download('.yaml', draft.value.text, 'application/yaml');

export function savePage() {
  const page = blankPage.cloneNode(true) as HTMLElement;
  page.querySelector('#scene')?.replaceChildren(toPageData(sceneAsShown()));
  download('.html', `<!doctype html>\n${page.outerHTML}`, 'text/html');
}

const EXPORTED: Record<Export, [suffix: string, type: string]> = {
  result: ['-result.json', 'application/json'],
  events: ['-events.csv', 'text/csv'],
  series: ['-series.csv', 'text/csv'],
  bodies: ['-bodies.csv', 'text/csv'],
};

/** Null is the scene's own end, as on the command line. */
function exportEnd(what: Export) {
  const ends = {
    result: null,
    bodies: clock.value,
    series: horizon.value,
    events: openEnded.value ? horizon.value : null,
  };
  return ends[what];
}

export async function exportRun(what: Export) {
  exporter.value?.stop();
  const engine = (exporter.value = new Engine());
  const request = requestFor(scene.value);
  try {
    const [suffix, type] = EXPORTED[what];
    download(suffix, await engine.call('write', request, what, exportEnd(what)), type);
  } catch (error) {
    if (!(error instanceof Stopped)) showError(problemOf(error).message);
  } finally {
    engine.stop();
    if (exporter.value === engine) exporter.value = null;
  }
}

async function readFile(file: File) {
  if (file.size > MOST_FILE_BYTES) throw new Error(t().fileTooLarge(file.name));
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!isCompressed(bytes)) return bytes;
  return decompress(bytes, MOST_FILE_BYTES).catch((error: unknown) => {
    throw new Error(error instanceof RangeError ? t().fileTooLarge(file.name) : t().fileDamaged(file.name));
  });
}

/** Body tables go with a scene chosen along with them, or with the text that names them, or else make a scene. */
async function sceneOfFiles(chosen: File[]) {
  const sceneFile = chosen.find(({ name }) => SCENE_FILE.test(name));
  const tables = chosen.filter((file) => file !== sceneFile);
  const read = await Promise.all(tables.map(async (file) => [file.name, await readFile(file)] as const));
  const files = Object.fromEntries(read);
  if (sceneFile) {
    return sceneFromText(await currentEngine().call('decode', await readFile(sceneFile)), files);
  }
  if (tables.every(({ name }) => draft.value.text.includes(name))) {
    return sceneFromText(draft.value.text, { ...draft.value.files, ...files });
  }
  const entries = tables.map(({ name }) => `  - {file: ${JSON.stringify(name)}}\n`).join('');
  return sceneFromText(`title: ${JSON.stringify(tables[0]?.name)}\nbodies:\n${entries}`, files);
}

export async function openFiles(chosen: File[]) {
  try {
    if (chosen.length > 0) await openScene(await sceneOfFiles(chosen));
  } catch (error) {
    showError(problemOf(error).message);
  }
}

export const makeLink = async () => location.href.replace(/#.*/s, '') + (await toFragment(sceneAsShown()));

async function openStored(read: () => Scene | Promise<Scene>) {
  try {
    return await openScene(await read());
  } catch (error) {
    showError(error instanceof LinkError ? t().linkProblems[error.reason] : problemOf(error).message);
    return false;
  }
}

/** Takes a link to any copy of the page. */
export const openLink = (link: string) => openStored(() => fromFragment(link.trim().replace(/^[^#]*/, '')));

export function openPageScene() {
  const data = document.getElementById('scene')?.textContent;
  return data ? openStored(() => fromPageData(data)) : Promise.resolve(false);
}
