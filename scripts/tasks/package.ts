import { run } from '../programs.mjs';
import './build.ts';

run('vsce', [
  'package',
  '--out=belay.vsix',
  '--no-dependencies',
  '--allow-missing-repository',
  '--no-rewrite-relative-links',
]);
