import type { Rating } from '../../../conversation/events.ts';
import { ELSEWHERE } from '../../../safety/elsewhere.ts';
import { riskiest } from '../../../safety/levels.ts';
import type { FileRef } from '../../files/file-tool.ts';
import type { Found } from './find.ts';

export function rateRemoteRead(
  { asked, path }: Found,
  host: string,
  asRoot: boolean,
): Pick<FileRef, 'read' | 'readParts'> {
  const args = { path, host };
  const plain: Rating = { level: 'safe', reason: { code: 'reads-host', args } };
  const byName = [asked, path].map((name) => ELSEWHERE.rateRead({ path: name }));
  const own = riskiest(plain, byName);
  if (!asRoot) return { read: own };

  const code = own === plain ? 'reads-as-root' : 'reads-credentials-as-root';
  const sudo: Rating = { level: 'high', reason: { code: 'elevates', args: { part: 'sudo' } } };
  return { read: { level: 'high', reason: { code, args } }, readParts: [own, sudo] };
}

export function rateRemoteEdit({ path }: Found, host: string, asRoot: boolean): Rating {
  const code = asRoot ? 'edits-as-root' : 'edits-host';
  return { ...ELSEWHERE.rateWrite({ path }), reason: { code, args: { path, host } } };
}
