// The built command line, as a user runs it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempFolder } from './folders.ts';
import { MODEL, startScriptedModel } from './scripted-model.ts';

export const CLI = resolve('dist/cli.js');

const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

function watch(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  onTestFinished(() => child.kill('SIGKILL'));
  const events = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    child,
    events,
    /** Types a line once `after` and then `prompt` are on the terminal. */
    async answer(after, line, prompt = 'instead: ') {
      const rest = () => output.stdout.split(after).slice(1).join(after);
      await expect.poll(rest, { timeout: 20_000 }).toContain(prompt);
      child.stdin.write(`${line}\r`);
    },
    ended: once(child, 'close').then(([code]) => ({ code, ...output, events })),
    prints: (text) =>
      expect.poll(() => output.stdout, { timeout: 20_000, interval: 10 }).toContain(text),
  };
}

/** `command` starts the command line. */
export async function cliProject(files, command = [process.execPath, CLI]) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const folder = tempFolder(files);
  const home = tempFolder();
  const env = { ...process.env, BELAY_HOME: home, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };

  function start(args, { input = '', ...options } = {}) {
    const settings = { cwd: options.cwd ?? folder, env: { ...env, ...options.env } };
    const [program, ...words] = [...command, ...args];
    const child = spawn(program, words, settings);
    if (input !== null) child.stdin.on('error', () => {}).end(input);
    return watch(child);
  }

  /** On a pseudo-terminal, through util-linux's `script`. `before` starts the shell line. */
  function startOnTerminal(args, before = '') {
    const line = before + [...command, ...args].map(quote).join(' ');
    return watch(spawn('script', ['-qec', line, '/dev/null'], { cwd: folder, env }));
  }

  return { model, folder, home, start, startOnTerminal, run: (...args) => start(...args).ended };
}
