// What happens in the composer.
import { code, many } from '../editor/texts.ts';

const LIST = '.completions';
const CHIP = '.context-added .chip';

export const mentions = {
  usual: 2000,
  unit: 'files',
  prepare({ vscode }, count) {
    const files = many(count, (n) => [`packages/part${n % 97}/src/order${n}.ts`, '']);
    vscode.write(Object.fromEntries(files));
  },
  async time({ composer, watch, vscode }, count) {
    const list = await watch.press('@', { panel: LIST, text: 'packages/' });
    const name = `order${count - 1}`;
    await composer.fill(`@${name.slice(0, -1)}`);
    await vscode.panel.locator(`${LIST} li:first-child`, { hasText: name.slice(0, -1) }).waitFor();
    const best = { panel: `${LIST} li:first-child`, text: `${name}.ts` };
    const times = {
      'from @ to the list': list,
      'from a letter to the best match': await watch.press(name.at(-1), best),
      'from Enter to its chip': await watch.press('Enter', { panel: CHIP, text: name }),
    };
    await vscode.panel.locator(`${CHIP} button`).click();
    return times;
  },
};

export const paste = {
  usual: 20,
  unit: 'KB',
  async time({ page, composer, watch, model }, kilobytes) {
    const end = crypto.randomUUID();
    const text =
      many(kilobytes * 3, code)
        .join('')
        .slice(0, kilobytes * 1000) + end;
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await composer.click();
    model.script({ text: 'I have read it.' });
    const field = '.composer textarea';
    return {
      'from Ctrl+V to the text': await watch.press('Control+v', { panel: field, text: end }),
      'from a key to its letter after it': await watch.press('x', {
        panel: field,
        text: `${end}x`,
      }),
      'from Enter to the answer': await watch.press('Enter', { panel: '.markdown', text: 'read' }),
    };
  },
};

export const form = {
  usual: 8,
  unit: 'fields',
  async time(window, count) {
    const { vscode, watch } = window;
    const properties = Object.fromEntries(many(count, (n) => [`field${n}`, { type: 'string' }]));
    const ask = { calls: [['ask_user', { question: 'What is it for?', form: { properties } }]] };
    const shown = await window.send('Ask me', [ask, { text: 'Thank you.' }], { panel: '.form' });
    await vscode.panel.locator('.form input').last().click();
    return {
      'from Enter to the form': shown,
      'from a key to its letter': await watch.press('x', { panel: '.form input', text: 'x' }),
      'from Submit to the answer': await watch.click(window.button('Submit'), {
        panel: '.markdown',
        text: 'Thank you.',
      }),
    };
  },
};
