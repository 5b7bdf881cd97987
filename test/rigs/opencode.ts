// Real opencode on the scripted model, in a home of its own and with nothing fetched.
import { join } from 'node:path';
import { npmTool } from '../../scripts/programs.mjs';
import { writeFiles } from './folders.ts';
import { MODEL } from './scripted-model.ts';

/** The path of its program in .tools/, installed on first use. */
function opencode() {
  const build = `opencode-${process.platform}-${process.arch}`;
  return join(npmTool('opencode', build, '1.19.5'), build, 'bin', 'opencode');
}

/** An entry for the setting `agents`, which amends the preset. */
export function opencodeEntry(home, model, permission) {
  const config = {
    permission,
    model: `scripted/${MODEL}`,
    enabled_providers: ['scripted'],
    autoupdate: false,
    share: 'disabled',
    // Its request for a title would take a reply from the script.
    agent: { title: { disable: true } },
    provider: {
      scripted: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: model.url, apiKey: 'none' },
        models: { [MODEL]: { tool_call: true, limit: { context: 200_000, output: 8192 } } },
      },
    },
  };
  // With these it takes its plugin SDK for installed, and does not ask npm for it.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  writeFiles(join(home, 'config', 'opencode'), {
    'opencode.json': JSON.stringify(config),
    'package-lock.json': JSON.stringify(lock),
    'node_modules/.keep': '',
  });
  const places = ['config', 'data', 'cache', 'state'].map((name) => [
    `XDG_${name.toUpperCase()}_HOME`,
    join(home, name),
  ]);
  const env = {
    ...Object.fromEntries(places),
    HOME: home,
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  };
  return { command: opencode(), env };
}
