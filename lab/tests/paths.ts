import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CAROM = resolve(ROOT, process.env.CAROM ?? 'build/carom');
export const BUILD = dirname(CAROM);
export const PAGE = join(BUILD, 'lab', 'carom-lab.html');
