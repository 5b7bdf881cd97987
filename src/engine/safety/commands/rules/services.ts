// Services, their logs, and web servers.
import { apache, mainProcess, service, showUnit } from '../programs/system.ts';
import type { Rules } from '../rule.ts';

const POWER = /^(reboot|poweroff|halt|shutdown|kexec|rescue|emergency)(\.target)?$/;

export const SERVICES: Rules = {
  systemctl: {
    flags: `-a -l -q -r -t= -p= -P= -n= -o= --all --full --quiet --failed --user --system --no-pager
      --no-legend --plain --value --reverse --before --after --recursive --type= --state=
      --property= --lines= --output= --now`,
    shares: true,
    helps: true,
    subcommands: {
      'status cat is-active is-enabled is-failed is-system-running get-default': {},
      'list-units list-unit-files list-timers list-sockets list-jobs list-dependencies': {},
      'list-automounts list-paths list-machines': {},
      show: { check: showUnit, output: mainProcess },
      'show-environment': 'reads-secrets',
      'reboot poweroff halt kexec soft-reboot suspend hibernate rescue emergency': 'powers-off',
      'start isolate': { does: 'controls-services', words: [[POWER, 'powers-off']] },
      '*': 'controls-services',
    },
  },
  'systemd-analyze': {
    flags: '--no-pager --user',
    shares: true,
    subcommands: { 'time blame critical-chain security calendar timespan': {} },
  },
  'service rc-service': { flags: '--status-all', check: service },
  'rc-status': 'only-reads',
  chkconfig: { does: 'controls-services', modes: { '--list': {} } },
  'update-rc.d rc-update invoke-rc.d sv': 'controls-services',
  launchctl: { subcommands: { list: {}, '*': 'controls-services' } },
  supervisorctl: {
    does: 'controls-services',
    subcommands: { 'status pid avail version': {}, tail: { flags: '-# -f' } },
  },
  pm2: {
    about: '--version --help -v',
    subcommands: {
      'list ls l status show describe info': {},
      logs: { flags: '--lines= --nostream --err --out --raw' },
      'env jlist prettylist': 'reads-secrets',
      '*': 'controls-services',
    },
  },

  journalctl: {
    flags: `-# -a -b? -e -f -k -l -m -n? -q -r -x -u= -t= -p= -o= -g= -S= -U= -F= -N -D= --all
      --boot? --dmesg --follow --full --lines? --quiet --reverse --catalog --pager-end --no-pager
      --no-hostname --no-full --no-tail --utc --user --system --merge --unit= --user-unit=
      --identifier= --priority= --facility= --output= --output-fields= --grep= --case-sensitive?
      --since= --until= --field= --directory= --file= --disk-usage --list-boots --verify --header`,
    when: {
      '--vacuum-size= --vacuum-time= --vacuum-files=': 'deletes',
      '--rotate --flush --sync': 'changes-system',
    },
  },
  dmesg: {
    flags: `-T -H -k -u -x -t -e -r -d -w -W -P -L? -l= -f= --ctime --human --kernel --decode
      --follow --nopager --reltime --color? --level= --facility= --since= --until= --time-format=`,
    when: { '-c -C --clear --read-clear': 'deletes', '-n= -D -E': 'changes-system' },
  },
  'last lastb': { flags: '* -f=read --file=read' },
  lastlog: { flags: '-u= -t= -b=' },
  faillock: { flags: '--user=' },
  coredumpctl: {
    flags: '-1 -r -n= --no-pager --since=',
    shares: true,
    subcommands: { 'list info': {} },
  },
  'ausearch aureport': {
    flags: '-i -m= -k= -ts= -te= -au -l --start= --end= --summary --failed',
    wholeFlags: true,
  },
  auditctl: { does: 'changes-system', modes: { '-l -s': {} } },
  logrotate: 'changes-system',
  'logger wall': 'changes-state',

  'nginx openresty': {
    does: 'controls-services',
    modes: { '-t -T -v -V': { flags: '-q -c=settings' } },
  },
  'apachectl apache2ctl httpd apache2': {
    does: 'controls-services',
    modes: {
      '-t -S -M -v -V -l': {
        flags: '-D= -f=settings',
        operands: ['controls-services'],
        check: apache,
      },
    },
    subcommands: { configtest: { operands: ['controls-services'] } },
  },
  'a2enmod a2dismod a2ensite a2dissite a2enconf': 'controls-services',
  haproxy: { does: 'controls-services', modes: { '-c -v': { flags: '-V -q -f=settings' } } },
  caddy: { does: 'controls-services', subcommands: { 'version list-modules': {} } },
  'php-fpm': { does: 'controls-services', modes: { '-t -v': {} } },
  sshd: { does: 'controls-services', modes: { '-t -T': { flags: '-C= -f=settings' } } },
  certbot: { does: 'changes-system', subcommands: { certificates: {} } },
  postconf: { flags: '-n -d -h', words: [[/=/, 'changes-system']] },
  mailq: { operands: ['unknown-use'] },
  postqueue: { flags: '-p -j' },
};
