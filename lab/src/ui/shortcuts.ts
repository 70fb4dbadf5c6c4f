import { dialog } from '../state/panels';
import { seek, step, stop, togglePlay } from '../state/playback';
import { undo } from '../state/scenes';

const KEYS: Record<string, () => void> = {
  ' ': togglePlay,
  n: () => step('next'),
  p: () => step('previous'),
  r: () => seek(0),
  escape: stop,
};

/** Keys work wherever the focused control has no use for them. */
export function handleShortcut(event: KeyboardEvent) {
  const [key, target] = [event.key.toLowerCase(), event.target as Element];
  if (dialog.value || event.altKey) return;
  if (key !== 'escape' && target.matches('textarea, select, input[type=text]')) return;
  if (key === ' ' && target.matches('button, summary, input[type=checkbox]')) return;
  const action = event.ctrlKey || event.metaKey ? key === 'z' && !event.shiftKey && undo : KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
}
