// Which shell runs commands, and in what environment.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { anyOf } from '../../regexps.ts';
import { UNATTENDED } from './unattended.ts';

export interface Shell {
  name: string;
  program: string;
  args(command: string): string[];
  /** Put before a command, it keeps the shell alive until the jobs started with `&` have ended. */
  awaitJobs: string;
}

/** Belay's key, and what makes a child take itself for a part of VS Code. */
const PRIVATE = anyOf(
  [
    /^BELAY_API_KEY$/,
    /^ELECTRON_(RUN_AS_NODE|NO_ASAR|NO_ATTACH_CONSOLE)$/,
    /^VSCODE_(?!GIT_|IPC_HOOK_CLI|PROXY_URI)/,
  ],
  'i',
);

let chosen: Shell | undefined;

export function shell(): Shell {
  return (chosen ??= process.platform === 'win32' ? windowsShell() : unixShell());
}

/** For the system prompt. */
export function shellName(): string {
  return shell().name;
}

/** Leaves out every variable that holds one of Belay's `credentials`, whatever its name. */
export function commandEnvironment(credentials: string[] = []): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name, value = '']) => !PRIVATE.test(name) && !credentials.includes(value.trim()),
  );
  return { ...Object.fromEntries(inherited), ...UNATTENDED };
}

function unixShell(): Shell {
  const bash = [...onPath('bash'), '/bin/bash'].find((path) => existsSync(path));
  return bash ? posixShell('bash', bash) : posixShell('sh', '/bin/sh');
}

function windowsShell(): Shell {
  // The bash.exe on PATH is usually WSL's, which sees another file system.
  const { ProgramFiles = 'C:\\Program Files' } = process.env;
  const bash = [...onPath('git.exe').map((git) => join(git, '../..')), join(ProgramFiles, 'Git')]
    .map((root) => join(root, 'bin', 'bash.exe'))
    .find((path) => existsSync(path));
  if (bash) return posixShell('Git Bash', bash);
  const utf8 = '[Console]::OutputEncoding = [Text.UTF8Encoding]::new()';
  return {
    name: 'PowerShell',
    program: onPath('pwsh.exe')[0] ?? onPath('powershell.exe')[0] ?? 'powershell.exe',
    args: (command) => ['-NoProfile', '-NonInteractive', '-Command', `${utf8}; ${command}`],
    awaitJobs: '',
  };
}

function posixShell(name: string, program: string): Shell {
  return { name, program, args: (command) => ['-c', '--', command], awaitJobs: 'trap wait EXIT; ' };
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).filter((path) => existsSync(path));
}
