// npm runs this before it packs Belay or installs it from git, and both need dist/.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './programs.mjs';

const { INIT_CWD, npm_command } = process.env;
// It also runs after an install in the checkout itself, which should work on any Node.
if (INIT_CWD === root && ['ci', 'install'].includes(npm_command)) process.exit();

// In a clone of its own, npm has just installed the packages, and run.mjs would do so again.
const isInstalled = existsSync(join(root, 'node_modules', 'esbuild'));
const direct = ['--experimental-strip-types', '--no-warnings', 'scripts/tasks/build.ts'];
run(process.execPath, isInstalled ? direct : ['scripts/run.mjs', 'build']);
