// npm runs this before it packs Belay or installs it from git, and both need dist/.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { giveUp, root, run } from './programs.mjs';

const { env } = process;

// npm would report success, and leave a link to a clone that it then deletes (npm/cli#4148).
const isInGitClone = env._PACOTE_NO_PREPARE_ !== undefined;
if (isInGitClone && env.npm_config_global === 'true' && env.npm_config_install_links !== 'true') {
  giveUp('To install Belay globally from git, npm needs the option --install-links.');
}

// It also runs after an install in the checkout itself, which should work on any Node.
if (env.INIT_CWD === root && ['ci', 'install'].includes(env.npm_command)) process.exit();

// In a clone of its own, npm has just installed the packages, and run.mjs would do so again.
const STRIP_TYPES = '--experimental-strip-types';
const isReady =
  existsSync(join(root, 'node_modules', 'esbuild')) &&
  process.allowedNodeEnvironmentFlags.has(STRIP_TYPES);
const direct = [STRIP_TYPES, '--no-warnings', 'scripts/tasks/build.ts'];
run(process.execPath, isReady ? direct : ['scripts/run.mjs', 'build']);
