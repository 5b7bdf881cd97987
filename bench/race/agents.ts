// Who races. `read` and `shell` make a call of the agent's own tool, as `[name, arguments]`.
// `setUp` gives the command for one prompt without approvals, its variables, and the JSON files of
// its home. A peer has a pinned `package`, and is told to leave out updates and telemetry.
import { join } from 'node:path';
import { root } from '../../scripts/programs.mjs';
import { PROMPT } from './task.ts';

const NODE = process.execPath;
const MODEL = 'mock-model';
const KEY = 'mock';
const CONTEXT_TOKENS = 200_000;
const OUTPUT_TOKENS = 8192;

const floor = {
  lacksMcp: true,
  read: (path) => ['read', { path }],
  shell: (command) => ['bash', { command }],
  setUp: ({ url }) => ({ command: [NODE, join(import.meta.dirname, 'floor.cjs'), url, PROMPT] }),
};

const belay = {
  read: (path) => ['read_file', { path }],
  shell: (command) => ['run_command', { command }],
  setUp: ({ url, mcpServers }) => ({
    command: [NODE, join(root, 'dist', 'cli.js'), 'run', PROMPT],
    env: { BELAY_BASE_URL: url, BELAY_MODEL: MODEL, BELAY_API_KEY: KEY },
    files: { '.belay/config.json': { mcpServers } },
  }),
};

const pi = {
  package: '@earendil-works/pi-coding-agent',
  version: '1.11.0',
  read: (path) => ['read', { path }],
  shell: (command) => ['bash', { command }],
  setUp({ modules, url, mcpServers }) {
    const models = [{ id: MODEL, contextWindow: CONTEXT_TOKENS }];
    const mock = { baseUrl: url, api: 'openai-completions', apiKey: KEY, models };
    return {
      command: [NODE, `${modules}/.bin/pi`, '--provider', 'mock', '--model', MODEL, '-p', PROMPT],
      env: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1' },
      files: {
        '.pi/agent/settings.json': { enableAnalytics: false },
        '.pi/agent/mcp.json': { mcpServers },
        '.pi/agent/models.json': { providers: { mock } },
      },
    };
  },
};

const cline = {
  package: 'cline',
  version: '3.0.76',
  read: (path) => ['read_files', { files: [{ path }] }],
  shell: (command) => ['run_commands', { commands: [command] }],
  setUp({ modules, url, mcpServers }) {
    const provider = 'openai-compatible';
    const account = {
      settings: { provider, apiKey: KEY, model: MODEL, baseUrl: url },
      updatedAt: '2026-01-01T00:00:00.000Z',
      tokenSource: 'manual',
    };
    const settings = '.cline/data/settings';
    return {
      // `--act` has all of its tools, where `--yolo` has few.
      command: [NODE, `${modules}/cline/bin/cline`, '--act', '--auto-approve', 'true', PROMPT],
      env: {
        CLINE_TELEMETRY_DISABLED: '1',
        CLINE_NO_AUTO_UPDATE: '1',
        // Otherwise it starts a daemon.
        CLINE_SESSION_BACKEND_MODE: 'local',
        // Nothing else keeps it from fetching feature flags.
        E2E_TEST: 'true',
      },
      files: {
        [`${settings}/global-settings.json`]: { telemetryOptOut: true, autoUpdateEnabled: false },
        [`${settings}/cline_mcp_settings.json`]: { mcpServers },
        [`${settings}/providers.json`]: {
          version: 1,
          lastUsedProvider: provider,
          providers: { [provider]: account },
        },
      },
    };
  },
};

const continueCli = {
  package: '@continuedev/cli',
  version: '1.5.47',
  read: (filepath) => ['Read', { filepath }],
  shell: (command) => ['Bash', { command }],
  setUp({ modules, home, url, mcpServers: { tracker } }) {
    const model = {
      name: MODEL,
      model: MODEL,
      provider: 'openai',
      apiBase: url,
      apiKey: KEY,
      roles: ['chat'],
      capabilities: ['tool_use'],
      defaultCompletionOptions: { contextLength: CONTEXT_TOKENS, maxTokens: OUTPUT_TOKENS },
    };
    const mcpServers = tracker ? [{ name: 'tracker', ...tracker }] : [];
    const node = [NODE, '--require', join(import.meta.dirname, 'continue-offline.cjs')];
    const options = ['--config', `${home}/config.yaml`, '--auto'];
    return {
      command: [...node, `${modules}/.bin/cn`, ...options, '-p', PROMPT],
      env: {
        CONTINUE_METRICS_ENABLED: '0',
        CONTINUE_CLI_ENABLE_TELEMETRY: '0',
        CONTINUE_API_BASE: `${url}/`,
      },
      files: {
        'config.yaml': {
          name: 'mock',
          version: '1.0.0',
          schema: 'v1',
          models: [model],
          mcpServers,
        },
      },
    };
  },
};

const opencode = {
  package: 'opencode-ai',
  version: '1.19.5',
  read: (filePath) => ['read', { filePath }],
  shell: (command) => ['bash', { command, description: 'Print a number' }],
  setUp({ modules, url, mcpServers: { tracker } }) {
    const limit = { context: CONTEXT_TOKENS, output: OUTPUT_TOKENS };
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: url, apiKey: KEY },
      models: { [MODEL]: { tool_call: true, limit } },
    };
    const local = tracker && { type: 'local', command: [tracker.command, ...tracker.args] };
    // Its install script, which is not run, would link this.
    const program = `${modules}/opencode-linux-${process.arch}/bin/opencode`;
    return {
      command: [program, 'run', '--auto', PROMPT],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      },
      files: {
        '.config/opencode/opencode.json': {
          model: `mock/${MODEL}`,
          enabled_providers: ['mock'],
          autoupdate: false,
          share: 'disabled',
          provider: { mock },
          mcp: { tracker: local },
        },
        // These two have it take its plug-in kit for installed, which it would fetch otherwise.
        '.config/opencode/node_modules/.keep': {},
        '.config/opencode/package-lock.json': {
          packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
        },
      },
    };
  },
};

const qwen = {
  package: '@qwen-code/qwen-code',
  version: '0.24.4',
  read: (file_path) => ['read_file', { file_path }],
  shell: (command) => ['run_shell_command', { command, is_background: false }],
  setUp: ({ modules, url, mcpServers }) => ({
    command: [NODE, `${modules}/.bin/qwen`, '--yolo', PROMPT],
    env: {
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: KEY,
      OPENAI_MODEL: MODEL,
      QWEN_CODE_DISABLE_PRECONNECT: '1',
    },
    files: {
      '.qwen/settings.json': {
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'openai' } },
        mcpServers,
      },
    },
  }),
};

export const AGENTS = { floor, belay, pi, cline, continue: continueCli, opencode, qwen };
