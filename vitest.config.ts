import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const LEAKS = 'test/engine/leaks.test.ts';
const IN_NODE = {
  // Much of the time goes to waiting for servers, and two cores would get only one worker.
  maxWorkers: Math.max(3, availableParallelism() - 1),
  testTimeout: 60_000,
  expect: { poll: { timeout: 25_000 } },
};

export default defineConfig({
  test: {
    setupFiles: ['test/rigs/throw-away-home.ts', 'test/rigs/clean-worker.ts', 'test/rigs/seed.ts'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    // A worker loads and warms the engine once, not for each file.
    isolate: false,
    projects: [
      {
        extends: true,
        test: {
          ...IN_NODE,
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{e2e,host,install,model}/**', LEAKS],
        },
      },
      {
        extends: true,
        // Each count walks the whole heap, which in a shared worker is several times as large.
        test: { ...IN_NODE, name: 'node-apart', include: [LEAKS], isolate: true },
      },
      {
        extends: true,
        test: {
          name: 'vscode',
          include: ['test/{e2e,host}/**/*.test.ts'],
          // One VS Code at a time: each takes a core and a half while it starts.
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'install',
          include: ['test/install/*.test.ts'],
          setupFiles: ['test/install/outside.ts'],
          // Packing builds dist/ anew.
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'model',
          include: ['test/model/**/*.test.ts'],
          testTimeout: 1_200_000,
          hookTimeout: 1_200_000,
        },
      },
    ],
  },
});
