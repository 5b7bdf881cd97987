// A container or another host: its files cannot be seen, so names and patterns must do.
import { posix } from 'node:path';
import type { Rating } from '../conversation/events.ts';
import { riskiest } from './levels.ts';
import { hasWildcard, literal, nameMatcher, pathsLike } from './path-patterns.ts';
import { isOverlong, rated, rateRead, unknownPath, type Zones } from './paths.ts';
import type { PathTarget, Surroundings } from './surroundings.ts';
import { rateAim } from './wide-reads.ts';

const HOME = '/home/user';
const NO_ZONES: Zones = {
  workspace: [],
  home: [],
  belayHome: [],
  isHidden: () => false,
  isCleared: () => false,
};

/** Logs, kernel state and service settings, which are taken to hold no credential file. */
const PLAIN = pathsLike(`log/ logs/ sys/ proc/net/ proc/pressure/ usr/share/ usr/include/
  lib/systemd/ etc/systemd/ etc/nginx/ etc/apache2/ etc/httpd/ etc/cron*/ etc/logrotate.d/
  etc/rsyslog.d/ etc/sysctl.d/ etc/security/limits.d/ etc/pam.d/ etc/apt/sources.list*/
  etc/yum.repos.d/ sshd_config.d/`);
const KEY_FOLDER = pathsLike('ssl/ tls/ cert*/ keys/ private/ secret*/');
/** Log files anywhere, a file of each process, and the top of /etc, whose secrets are known. */
const PLAIN_MATCHES = /\.log(\.?\*|\.\*?\.?gz)?$|^\/proc\/[^/]+\/\w+$|^\/etc\/[^/]+$/;
/** Names that no folder has, so that a deep read of one is a read of a file. */
const PLAIN_FILE =
  /\.(log|conf|txt|md|html|css|[jt]s|py|go|java|php)$|^\/etc\/(hosts|fstab|.*-release)$/;

export const ELSEWHERE: Surroundings = {
  home: HOME,
  folders: [],
  resolve: (path) => posix.resolve('/', path),
  expand: (pattern) => (hasWildcard(pattern) ? undefined : [literal(pattern)]),
  variable: () => undefined,
  rateRead: rateUnseenRead,
  walkRater: () => (path) => rateUnseenRead({ path }),
  rateWrite: () => ({ level: 'high', reason: { code: 'edits-outside' } }),
};

function rateUnseenRead(target: PathTarget): Rating {
  if (isOverlong(target.path)) return unknownPath(target.path);
  const path = ELSEWHERE.resolve(target.path).replace(/^(\/proc\/[^/]+\/root)+(\/|$)/, '/');
  const names = [target.path.replace(/\/+/g, '/'), path];
  const own = rateRead(target.glob ? names.map(literal) : names, NO_ZONES);
  const wide = { ...target, path, glob: target.glob && hasWildcard(path) };
  if (!wide.glob && !wide.deep) return own;
  const unseen = isPlain(wide) ? own : rated('medium', 'reads-unchecked', path);
  return riskiest(own, [rateAim(wide, HOME) ?? unseen]);
}

function isPlain({ path, glob, deep }: PathTarget): boolean {
  const mayClimb = glob && path.split('/').some((part) => nameMatcher(part)?.('..') ?? true);
  if (mayClimb || KEY_FOLDER.test(path)) return false;
  return PLAIN.test(path) || (deep ? PLAIN_FILE : PLAIN_MATCHES).test(path);
}
