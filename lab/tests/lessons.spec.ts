import { expect, test } from './lab';

/** The answers from closed forms: a number to type, or a choice to press. */
const ANSWERS = ['2.5', 'A and B', '3', '1', '4', 'No', 'No', '0', 'Top side down'];

test('the engine agrees with the answer to every lesson', async ({ lab, page }) => {
  await lab.open();
  await lab.press('Lessons');
  await page.getByRole('button', { name: /Time to contact/ }).click();
  for (const [index, answer] of ANSWERS.entries()) {
    if (index > 0) await lab.press('Next lesson');
    await expect(page.getByText(`Lesson ${index + 1} of ${ANSWERS.length}`)).toBeVisible();
    await expect(lab.card('What comes next')).toHaveCount(0);
    await (/^\d/.test(answer) ? lab.type('Your prediction', answer) : lab.press(answer));
    await expect(page.getByText('That is right.')).toBeVisible();
  }
});

test('a wrong prediction is told so, and the answer follows the sliders', async ({ lab, page }) => {
  await lab.open();
  await lab.press('Lessons');
  await page.getByRole('button', { name: /Time to contact/ }).click();
  await lab.type('Your prediction', '3');
  await expect(page.getByText('Not quite.')).toBeVisible();
  await lab.type('Velocity of A (m/s)', '5');
  await expect(lab.card('Time to contact')).toContainText('5 ÷ 4 = 1.25 s');
  await lab.type('Velocity of A (m/s)', '0');
  await expect(lab.card('Time to contact')).toContainText('this does not happen');
});
