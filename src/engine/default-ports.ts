import type { Ports, Vault } from './ports.ts';
import { diskFiles } from './sources/files/disk.ts';

/** For a host that has nowhere to keep secrets. */
function memoryVault(): Vault {
  const values = new Map<string, string | undefined>();
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
  };
}

async function ripgrep(): Promise<string> {
  try {
    return (await import('@vscode/ripgrep')).rgPath;
  } catch {
    // An optional dependency, absent on rare platforms.
    return 'rg';
  }
}

/** What stands in for the ports that a host does not give: the disk, and nobody to ask. */
export function defaultPorts(): Omit<Ports, 'folders' | 'log'> {
  return {
    files: diskFiles,
    apiKey: async () => undefined,
    ripgrep,
    restricted: () => false,
    signIn: { askSecret: async () => undefined, trustKeys: async () => false },
    vault: memoryVault(),
    browser: {
      reach: async (url) => url,
      open: () => Promise.reject(new Error('There is no browser to sign in with.')),
    },
    askValue: async () => undefined,
  };
}
