import { run } from '../programs.mjs';

run('oxlint', ['--deny-warnings']);
run('tsc', ['-p', '.']);
run('tsc', ['-p', 'src/webview']);
// It would list all that is being installed and built, only to ignore it.
run('prettier', ['--check', '--log-level=warn', '.', '!{.tools,dist}/**']);
