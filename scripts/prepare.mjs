// npm runs this before it packs Belay or installs it from git, and both need dist/.
import { root, run } from './programs.mjs';

const { INIT_CWD, npm_command } = process.env;
// It also runs after an install in the checkout itself, which should work on any Node.
const isOwnInstall = INIT_CWD === root && ['ci', 'install'].includes(npm_command);
if (!isOwnInstall) run(process.execPath, ['scripts/run.mjs', 'build']);
