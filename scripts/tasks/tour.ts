// Brings the panel into every state in real VS Code, and leaves contact sheets in test-results/tour.
// Arguments narrow it to some languages and sheets: `npm run tour zh-cn forms history`.
import { Camera } from '../tour/camera.ts';
import { SHEETS } from '../tour/sheets.ts';
import { openStage } from '../tour/stage.ts';
import './package.ts';

function chosen(names) {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
}

async function tour(stage, language) {
  const camera = new Camera(stage.vscode, language);
  for (const name of chosen(Object.keys(SHEETS))) {
    const faults = [];
    const look = async (options) => faults.push(...(await camera.look(options)));
    try {
      await SHEETS[name](stage, look);
    } catch (error) {
      faults.push(`Not reached: ${error.message}`);
      await stage.vscode.screenshot(`tour/failed-${name}-${language}`);
    }
    await camera.develop(name);
    console.log([`test-results/tour/${name}-${language}.png`, ...faults].join('\n'));
    if (faults.length > 0) process.exitCode = 1;
    await stage.clear();
  }
}

for (const language of chosen(['en', 'zh-cn'])) {
  const stage = await openStage(language);
  await tour(stage, language).finally(stage.close);
}
if (!process.exitCode) {
  console.log('Every state was reached, axe finds no violation, and the focus is always in sight.');
}
