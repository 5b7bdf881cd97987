// Undoes a turn, and kills itself just before the nth file of the project would get a new name.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { createBelay } from '../../src/belay.ts';

const { home, folder, conversation, span, nth } = JSON.parse(process.argv[2]);
let renames = 0;

const fatal = (rename) => (from, to) => {
  if (to.startsWith(folder) && ++renames === nth) process.kill(process.pid, 'SIGKILL');
  return rename(from, to);
};
fs.renameSync = fatal(fs.renameSync);
fs.promises.rename = fatal(fs.promises.rename);
syncBuiltinESMExports();

const belay = await createBelay({ home, folders: () => [folder], log: console });
await belay.undo(conversation, span);
await belay.close();
