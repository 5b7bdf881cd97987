// Makes the README's picture in real VS Code. Only the model's words are scripted.
// Run it with `node scripts/run.mjs screenshot`.
import { join } from 'node:path';
import { FIRST_TASK, FIXING_CALL } from '../../test/rigs/first-task.ts';
import { startScriptedModel } from '../../test/rigs/scripted-model.ts';
import { startVsCode } from '../../test/rigs/vscode.ts';
import { root } from '../programs.mjs';
import './package.ts';

const model = await startScriptedModel();
model.script(
  { calls: [['run_command', { command: 'node --test' }]] },
  {
    calls: [
      ['read_file', { path: 'cart.test.js' }],
      ['read_file', { path: 'cart.js' }],
    ],
  },
  {
    text: 'Three pieces at 450 should cost 1350, but cart.js:5 adds each price once and ignores `quantity`.',
    calls: [FIXING_CALL],
  },
);

const vscode = await startVsCode({
  files: FIRST_TASK,
  model,
  viewport: { width: 1200, height: 760 },
  settings: { 'breadcrumbs.enabled': false, 'workbench.statusBar.visible': false },
});
try {
  const { page } = vscode;
  const panel = await vscode.openPanel();
  await vscode.setTheme('dark');
  await vscode.setSidebarWidth(420);
  await vscode.send('fix the failing test');
  await panel.getByRole('button', { name: 'Run', exact: true }).click();
  await panel.getByRole('button', { name: 'Accept', exact: true }).waitFor();
  await page.locator('.monaco-diff-editor .char-insert').first().waitFor();
  await page.mouse.move(800, 450);
  // Colours and the notification fade in.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: join(root, 'media', 'screenshot.png') });
} finally {
  await vscode.close();
  model.close();
}
