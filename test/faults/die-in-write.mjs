// Loaded before the command line, it kills that when a file's new content is about to get its name.
import promises from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';

const { rename } = promises;
promises.rename = (from, to) =>
  to.startsWith(process.cwd()) ? process.kill(process.pid, 'SIGKILL') : rename(from, to);
syncBuiltinESMExports();
