import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../i18n';
import { dialog } from '../state/panels';
import { Button } from './Icon';

export const closeDialog = () => (dialog.value = null);

export function Dialog({ title, isWide, children }: { title: string; isWide?: boolean; children: ComponentChildren }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    element?.showModal();
    return () => element?.close(); // This hands the focus back to where it was.
  }, []);
  return (
    <dialog
      ref={ref}
      class={isWide ? 'wide' : undefined}
      aria-label={title}
      onClose={closeDialog}
      onPointerDown={({ target }) => target === ref.current && closeDialog()}
    >
      <header>
        <h2>{title}</h2>
        <Button icon="close" label={t().close} onClick={closeDialog} />
      </header>
      <div class="content">{children}</div>
    </dialog>
  );
}
