// Checks API calls against Prism, which is too large to install for every `npm test`.
// Further specs may be named: npm run test:prism SPEC...
import { join, resolve } from 'node:path';
import { npmTool, run } from '../programs.mjs';

const modules = npmTool('prism', '@stoplight/prism-cli', '5.14.2');
const prism = join(modules, '@stoplight', 'prism-cli', 'dist', 'index.js');
const specs = process.argv.slice(2).map((spec) => resolve(spec));
run('vitest', ['run', '--project=node', '--reporter=verbose', 'openapi/prism'], {
  env: { ...process.env, PRISM: JSON.stringify({ prism, specs }) },
});
