import {
  chromium,
  codeServer,
  mariadb,
  mongod,
  postgres,
  run,
  sshd,
  sshExtras,
} from '../programs.mjs';

run('oxlint', ['--deny-warnings']);
run('prettier', ['--check', '--log-level=warn', '.']);
run('tsc', ['-p', '.']);
run('tsc', ['-p', 'src/webview']);

// Installed now, while HOME is still the real one.
codeServer();
chromium();
sshd();
sshExtras();
postgres();
mariadb();
mongod();
await import('./package.ts');

run('vitest', ['run', '--project=node', ...process.argv.slice(2)]);
run('vitest', ['run', '--project=vscode', ...process.argv.slice(2)]);
