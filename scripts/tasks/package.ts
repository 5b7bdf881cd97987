import { rmSync, statSync } from 'node:fs';
import { giveUp, run } from '../programs.mjs';
import './build.ts';

const VSIX = 'belay.vsix';
/** Half of Cline's. */
const MOST_BYTES = 3_500_000;

run('vsce', [
  'package',
  `--out=${VSIX}`,
  '--no-dependencies',
  '--allow-missing-repository',
  // VS Code shows only those pictures and links that are on the web, which the README's are not.
  '--readme-path=media/extension-page.md',
  '--no-rewrite-relative-links',
]);

const { size } = statSync(VSIX);
if (size > MOST_BYTES) {
  rmSync(VSIX);
  giveUp(`The VSIX would have ${size} bytes, and may have ${MOST_BYTES}.`);
}
