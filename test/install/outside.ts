// Runs before each file: nothing that a test starts finds the checkout's packages or npm's script.
import { delimiter } from 'node:path';

/** With these, npm still has the developer's registry and cache in the throw-away home. */
const KEPT = /^npm_config_(cache|registry|userconfig)$/i;

for (const name of Object.keys(process.env)) {
  if (/^(npm_|INIT_CWD$|NODE_PATH$|NODE_ENV$)/.test(name) && !KEPT.test(name)) {
    delete process.env[name];
  }
}
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
