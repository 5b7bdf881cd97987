// Stands in for the shell of a real VS Code: it notes each command, and runs none.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const SCRIPT = `#!/bin/sh
if [ "$2" = -- ]; then printf '%s\\0' "$3" >> "\${0%/*}/commands"; fi
`;

/** Check that a harmless command lands in `commands()` before sending any other. */
export function createShellRecorder() {
  const folder = mkdtempSync(join(tmpdir(), 'belay-recorder-'));
  const shell = join(folder, 'bash');
  const record = join(folder, 'commands');
  writeFileSync(shell, SCRIPT, { mode: 0o755 });
  const clear = () => writeFileSync(record, '');
  clear();
  return {
    // A real login shell would hand VS Code a PATH without the recorder.
    env: { SHELL: shell, PATH: [folder, dirname(process.execPath), process.env.PATH].join(':') },
    commands: () => readFileSync(record, 'utf8').split('\0').slice(0, -1),
    clear,
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}
