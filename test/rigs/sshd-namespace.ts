// Gives a test server users, PAM rules and disks of its own, in a private mount namespace, so that
// the machine stays as it was.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';

export const ACCOUNT = 'belay';
const ID = 61234;

/** RFC 4226's example secret, and the first codes that it gives. Each works once. */
const CODE_SECRET = Buffer.from('12345678901234567890').toString('hex');
export const CODES = ['755224', '287082', '359152', '969429'];

export const canIsolate =
  process.getuid?.() === 0 && spawnSync('unshare', ['-m', 'true']).status === 0;
export const hasCodes = canIsolate && spawnSync('dpkg', ['-s', 'libpam-oath']).status === 0;

/** The command line that runs `script` in the namespace. `at` gives paths in the server's folder. */
export function isolated(script, at, { account, diskKb }) {
  const steps = [
    'mount -t tmpfs -o mode=755 none /run',
    'mkdir /run/sshd',
    'mount -t tmpfs none /var/log',
  ];
  if (account) {
    for (const name of writeAccount(at, account)) {
      steps.push(`mount --bind '${at(`etc/${name}`)}' /etc/${name}`);
    }
  }
  if (diskKb) {
    fs.mkdirSync(at('home/disk'), { recursive: true });
    steps.push(`mount -t tmpfs -o size=${diskKb}k,mode=777 none '${at('home/disk')}'`);
  }
  return ['unshare', '-m', 'sh', '-ec', `${steps.join('\n')}\n${script}`];
}

/** Returns the names of what it wrote in place of /etc's. */
function writeAccount(at, { password = '', sudo, codes }) {
  const hash = execFileSync('perl', ['-e', 'print crypt(<STDIN>, q($6$belay$))'], {
    input: password,
  });
  const rule = { password: 'ALL', free: 'NOPASSWD: ALL' }[sudo] ?? sudo;
  const pam = (auth) =>
    `auth required ${auth}\naccount required pam_permit.so\nsession required pam_permit.so\n`;
  const unix = 'pam_unix.so nodelay';
  const files = {
    passwd: `${fs.readFileSync('/etc/passwd')}${ACCOUNT}:x:${ID}:${ID}::${at('home')}:/bin/sh\n`,
    group: `${fs.readFileSync('/etc/group')}${ACCOUNT}:x:${ID}:\n`,
    shadow: `root:*:20000::::::\n${ACCOUNT}:${hash}:20000::::::\n`,
    sudoers: `Defaults !fqdn, !lecture, !syslog, use_pty, logfile=${at('sudo.log')}
root ALL=(ALL) ALL
${rule ? `${ACCOUNT} ALL=(ALL) ${rule}` : ''}
`,
    'pam.d/sshd': pam(codes ? `pam_oath.so usersfile=${at('codes')} window=1` : unix),
    'pam.d/sudo': pam(unix),
    'pam.d/sudo-i': pam(unix),
  };
  fs.mkdirSync(at('etc/pam.d'), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(at(`etc/${name}`), text, { mode: name === 'sudoers' ? 0o440 : 0o644 });
  }
  if (codes && !fs.existsSync(at('codes'))) {
    fs.writeFileSync(at('codes'), `HOTP ${ACCOUNT} - ${CODE_SECRET}\n`, { mode: 0o600 });
  }
  fs.chownSync(at('home'), ID, ID);
  return ['passwd', 'group', 'shadow', 'sudoers', 'pam.d'].filter((name) =>
    fs.existsSync(`/etc/${name}`),
  );
}
