// Guesses, without the engine, whether Belay reads a file. A wrong yes only loads the engine.
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';

const KNOWN = [
  /\/\.belay\/config\.json$/i,
  /\/\.belay\/(?:tools|rules|skills)\//i,
  /\/\.kiro\/steering\//i,
  /\/SKILL\.md$/i,
  /\/(?:\.|\.vscode\/|\.kiro\/settings\/)mcp\.json$/i,
];
/** A spec or a system prompt. */
const NAMEABLE = /\.(?:json|ya?ml|md|txt)$/i;

/** `settings` is the text of those that can name a file. */
export async function isTeaching(
  path: string,
  { folder, settings }: { folder?: string; settings: string },
): Promise<boolean> {
  const home = resolve(process.env.BELAY_HOME || join(homedir(), '.belay'));
  const usual = path.startsWith(home + sep) ? `/.belay${path.slice(home.length)}` : path;
  if (KNOWN.some((pattern) => pattern.test(usual.replaceAll(sep, '/')))) return true;
  if (!NAMEABLE.test(path)) return false;

  const places = folder ? [home, join(folder, '.belay')] : [home];
  const configs = await Promise.all(places.map(configIn));
  const named = [settings, ...configs].flatMap((text) => text.split(/["/\\]/));
  return named.includes(basename(path));
}

async function configIn(folder: string): Promise<string> {
  const path = join(folder, 'config.json');
  const stats = await stat(path).catch(() => undefined);
  // A cloned project could link it to a device, or to an endless kernel file that looks empty.
  const isSmall = stats?.isFile() && stats.size > 0 && stats.size <= 1e6;
  return isSmall ? readFile(path, 'utf8').catch(() => '') : '';
}
