// Installs the VSIX, the tarball and a git URL outside the checkout, and has each do the main job.
import { run } from '../programs.mjs';
import './test-programs.ts';
import './package.ts';

run('vitest', ['run', '--project=install', ...process.argv.slice(2)]);
