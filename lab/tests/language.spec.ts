import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { GALLERY } from '../src/i18n/gallery';
import { expect, test } from './lab';
import { ROOT } from './paths';

test('switches language without losing its place', async ({ lab, page }) => {
  await lab.open();
  await lab.press('Next collision');
  await expect(lab.clock).toHaveText('1.667 s');
  await lab.press('Español');
  await expect(page.locator('html')).toHaveAttribute('lang', 'es');
  await expect(lab.title).toHaveText('Tres carritos');
  await expect(lab.card('Choque: A y B')).toContainText('t = 1,667 s');
  await expect(lab.velocities('Ahora')).toHaveText(['0,4', '2,8', '0']);
  await expect(lab.page.locator('.working')).toContainText(/Masa reducida.*0,666667/);
  await lab.press('Texto de la escena');
  await lab.editor.fill('bodys: []');
  await expect(lab.alert).toContainText(/Línea 1: .*¿.*bodies/);
});

test.describe('in a Spanish browser, on a phone', () => {
  test.use({ locale: 'es-MX', viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });

  test('takes decimal commas, and fits the screen', async ({ lab, page }) => {
    await lab.open();
    await lab.press('Escena');
    await lab.type('Velocidad de A (m/s)', '2,5');
    await lab.press('Números');
    await expect(lab.velocities('Ahora')).toHaveText(['2,5', '1', '0']);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test('the gallery has words in both languages for every example', () => {
  const examples = readdirSync(join(ROOT, 'scenes')).filter((name) => name.endsWith('.yaml'));
  const listed = Object.values(GALLERY).flatMap((group) => Object.keys(group));
  expect(listed.sort()).toEqual(examples.map((name) => basename(name, '.yaml')).sort());
});
