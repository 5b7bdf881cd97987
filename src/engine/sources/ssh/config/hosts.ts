// The hosts of ~/.ssh/config.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Translate, untranslated } from '../../../conversation/translate.ts';
import { type Directive, readDirectives, sshConfigPath } from './directives.ts';

export { sshConfigPath };

export interface NewHost {
  alias: string;
  hostName: string;
  user?: string;
  port?: number;
  identityFile?: string;
}

const BOM = Buffer.from('\ufeff');

/** What each field may hold, and how to say so. */
const fields = (t: Translate): Record<keyof NewHost, [RegExp, string]> => ({
  alias: [/^(?!-)[\p{L}\p{N}._-]+$/u, t('The name may hold letters, digits, ".", "_" and "-".')],
  hostName: [
    /^(?!-)(?:[\p{L}\p{N}._-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/iu,
    t('The address must be a host name or an IP address, without a user or a port.'),
  ],
  user: [
    /^(?!-)[\p{L}\p{N}._@\\-]+$/u,
    t('The user may hold letters, digits, ".", "_", "-", "@" and "\\".'),
  ],
  port: [/^[1-9]\d*$/, t('The port must be a number from 1 to 65535.')],
  identityFile: [
    /^(?!.*\$\{)[^\p{C}\p{Zl}\p{Zp}"]+$/u,
    t('The path of the key must be one line, without double quotes or variables.'),
  ],
});

/** The aliases that are no patterns, in order. Throws if the file cannot be read. */
export function listHosts(): string[] {
  return [...new Set(aliases(readDirectives(sshConfigPath())))];
}

function aliases(directives: Directive[]): string[] {
  return directives.flatMap(({ keyword, words, included = [] }) =>
    keyword === 'host'
      ? words.filter((word) => /^[^!*?][^*?]*$/.test(word))
      : included.flatMap(aliases),
  );
}

/** Why `addHost` would refuse this value, if it would. */
export function hostFieldMistake(
  field: keyof NewHost,
  value: string | number,
  t = untranslated,
): string | undefined {
  const [pattern, rule] = fields(t)[field];
  if (!pattern.test(String(value)) || (field === 'port' && Number(value) > 65535)) return rule;
  if (field === 'alias' && listHosts().includes(String(value))) {
    return t('{0} already has a host named {1}.', sshConfigPath(), value);
  }
  return undefined;
}

/** Puts the host at the top of the file, because the first value of each setting wins. */
export async function addHost(host: NewHost): Promise<void> {
  const { writeWhole } = await import('../../../write-whole.ts');
  for (const field of Object.keys(fields(untranslated)) as (keyof NewHost)[]) {
    const value = host[field] ?? '';
    const needed = value !== '' || field === 'alias' || field === 'hostName';
    const mistake = needed && hostFieldMistake(field, value);
    if (mistake) throw new Error(mistake);
  }
  const path = sshConfigPath();
  const exists = existsSync(path);
  const old = exists ? readFileSync(path) : Buffer.alloc(0);
  const lines = blockOf(host);
  if (old.length > 0) lines.push('');
  // Settings that stood before the first block must go on holding for all hosts.
  const first = readDirectives(path)[0]?.keyword ?? 'host';
  if (first !== 'host' && first !== 'match') lines.push('Host *');
  const ending = old.includes('\r\n') ? '\r\n' : '\n';
  const start = old.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  const added = Buffer.from(lines.join(ending) + ending);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const bytes = Buffer.concat([old.subarray(0, start), added, old.subarray(start)]);
  writeWhole(path, bytes, exists ? {} : { mode: 0o600 });
}

function blockOf({ alias, hostName, user, port, identityFile }: NewHost): string[] {
  const settings = {
    HostName: hostName,
    User: user,
    Port: port,
    IdentityFile: identityFile?.replaceAll('%', '%%'),
  };
  const lines = Object.entries(settings)
    .filter(([, value]) => value)
    .map(([keyword, value]) => `  ${keyword} ${quote(String(value))}`);
  return [`Host ${alias}`, ...lines];
}

function quote(value: string): string {
  return /[\s'#=\\]/.test(value) ? `"${value.replaceAll('\\', '\\\\')}"` : value;
}
