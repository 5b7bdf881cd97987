import { run } from '../programs.mjs';

run('prettier', ['--write', '--log-level=warn', '.']);
