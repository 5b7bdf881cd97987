import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { Secrets } from '../../../src/engine/safety/secrets/secrets.ts';
import { EditSeries } from '../../../src/engine/sources/edits/series.ts';
import { diskFiles } from '../../../src/engine/sources/files/disk.ts';
import { localSurroundings } from '../../../src/engine/sources/files/surroundings.ts';
import { commandEnvironment } from '../../../src/engine/sources/shell/shell.ts';
import { Attachments } from '../../../src/engine/store/attachments.ts';
import { builtInTools } from '../../../src/engine/tools/built-in.ts';
import { tempFolder } from '../../rigs/folders.ts';

/** The built-in tools on a fresh folder that holds `files`. `machine` overrides the surroundings. */
export function workspace(files = {}, overrides = (_root) => ({})) {
  const root = tempFolder(files);
  const seen = new Map();
  const { machine, ...own } = overrides(root);
  const belayHome = tempFolder();
  let surroundings;
  const context = {
    folders: [root],
    files: diskFiles,
    ripgrep: async () => rgPath,
    attachments: new Attachments(belayHome, 'conversation'),
    secrets: new Secrets('salt'),
    get environment() {
      return commandEnvironment();
    },
    lastSeen: (path) => seen.get(path),
    turnEvents: () => [],
    edits: new EditSeries(() => false),
    // Made on first use, so that a test can lay its links first.
    get surroundings() {
      const { folders } = context;
      return (surroundings ??= localSurroundings({ folders, belayHome, ...machine }));
    },
    ...own,
  };

  async function prepare(name, args) {
    const tool = builtInTools.find((candidate) => candidate.name === name);
    const action = await tool.prepare(tool.parameters.parse(args), context);
    async function run(options = {}) {
      let output = '';
      const signal = new AbortController().signal;
      const result = await action.run({ signal, output: (text) => (output += text), ...options });
      if (result.saw) seen.set(result.saw.path, result.saw);
      return { ...result, output };
    }
    return { ...action, run };
  }

  const call = async (name, args, options) => (await prepare(name, args)).run(options);
  return {
    root,
    context,
    prepare,
    call,
    read: (path, page) => call('read_file', { path, ...page }),
    edit: (path, old, next) => call('edit_file', { path, edits: [{ old, new: next }] }),
    write: (path, content) => call('write_file', { path, content }),
    at: (path) => resolve(root, path),
    bytes: (path) => readFileSync(resolve(root, path)),
    text: (path) => readFileSync(resolve(root, path), 'utf8'),
  };
}
