import { existsSync } from 'node:fs';
import { join } from 'node:path';

const PROGRAM = process.platform === 'win32' ? 'rg.exe' : 'rg';
const MODULE_FOLDERS = ['node_modules.asar.unpacked', 'node_modules'];
const BIN_FOLDERS = [
  // From VS Code 1.122 on.
  `@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`,
  '@vscode/ripgrep/bin',
];

/** VS Code's own ripgrep, or else the one on the PATH. */
export function findRipgrep(appRoot: string): string {
  const candidates = MODULE_FOLDERS.flatMap((modules) =>
    BIN_FOLDERS.map((bin) => join(appRoot, modules, bin, PROGRAM)),
  );
  return candidates.find((path) => existsSync(path)) ?? 'rg';
}
