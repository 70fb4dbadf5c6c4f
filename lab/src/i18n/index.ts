/** The page's words. The engine's own come from locale/es.po. */
import { signal } from '@preact/signals';
import type { Language } from '../engine/types';
import { en } from './en';
import { es } from './es';

export const LANGUAGES: Record<Language, string> = { en: 'English', es: 'Español' };

const STORAGE_KEY = 'carom.language';

/** A browser may refuse storage to a local file. The choice then lasts only while the page is open. */
function withStorage<Result>(use: (storage: Storage) => Result) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function preferredLanguage() {
  const tags = [withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? '', ...navigator.languages];
  return tags.map((tag) => tag.slice(0, 2).toLowerCase()).find((code) => code === 'en' || code === 'es') ?? 'en';
}

export const language = signal<Language>(preferredLanguage());

export function chooseLanguage(chosen: Language) {
  language.value = chosen;
  withStorage((storage) => storage.setItem(STORAGE_KEY, chosen));
}

export const t = () => ({ en, es })[language.value];
