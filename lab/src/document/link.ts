/** Scenes as links. People keep these, so every version must stay readable: see "Stored forms" in docs/lab.md. */
import { MODELS } from '../engine/types';
import { compress, decompress, fromBase64, toBase64 } from './bytes';
import { LAYERS, type Scene } from './scene';

const VERSION = 1;
const MOST_BYTES = 64 << 20;
const FRAGMENT = /^#v(\d+)=(.*)$/s;

export class LinkError extends Error {
  constructor(readonly reason: 'damaged' | 'newer') {
    super(reason);
  }
}

function toRecord({ source, beside, layers, lesson }: Scene) {
  const files = Object.entries(source.files).map(([name, bytes]) => [name, toBase64(bytes)] as const);
  const record = { text: source.text, files: Object.fromEntries(files), beside, layers, lesson };
  return new TextEncoder().encode(JSON.stringify(record));
}

/** Choices that this version does not know are dropped, and the scene still opens. */
function fromRecord(bytes: Uint8Array): Scene {
  const json = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  const { text, files, beside, layers, lesson } = JSON.parse(json) as Record<string, unknown>;
  if (typeof text !== 'string') throw new LinkError('damaged');
  const entries = Object.entries(files ?? {}).map(([name, data]) => [name, fromBase64(String(data))] as const);
  return {
    source: { text, files: Object.fromEntries(entries) },
    beside: MODELS.find((model) => model === beside) ?? null,
    layers: Array.isArray(layers) ? LAYERS.filter((layer) => layers.includes(layer)) : undefined,
    lesson: typeof lesson === 'string' ? lesson : undefined,
  };
}

export async function toFragment(scene: Scene) {
  const packed = toBase64(await compress(toRecord(scene)));
  return `#v${VERSION}=${packed.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** The checksum of gzip is what shows that a link was cut short or altered on its way. */
export async function fromFragment(fragment: string) {
  const [, version, packed = ''] = FRAGMENT.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError('newer');
  try {
    const bytes = fromBase64(decodeURIComponent(packed).replaceAll('-', '+').replaceAll('_', '/'));
    return fromRecord(await decompress(bytes, MOST_BYTES));
  } catch {
    throw new LinkError('damaged');
  }
}

/** The scene that a page opens with is the same record, in base64 but not compressed. */
export const toPageData = (scene: Scene) => toBase64(toRecord(scene));

export function fromPageData(data: string) {
  try {
    return fromRecord(fromBase64(data));
  } catch {
    throw new LinkError('damaged');
  }
}
