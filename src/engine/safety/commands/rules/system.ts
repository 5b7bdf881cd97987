import { dated } from '../programs/lines.ts';
import { getent } from '../programs/system.ts';
import type { Rule, Rules } from '../rule.ts';
import { A_NAME, A_NUMBER } from '../shell/values.ts';

/** A `*ctl` program of systemd that shows its state unless it is told to change it. */
function control(reading: string): Rule {
  return {
    flags: '-a -l -p= --all --full --property= --value --no-pager --no-legend --static --json=',
    shares: true,
    subcommands: { [reading]: {}, '*': 'changes-system' },
  };
}

export const SYSTEM: Rules = {
  'whoami arch logname': { flags: '*', prints: [A_NAME] },
  uname: { flags: '*', prints: [A_NAME, '-r -m -s -n'] },
  id: { flags: '*', prints: [A_NAME, '-u -g -n'] },
  nproc: { flags: '*', prints: [A_NUMBER, '--all'] },
  'groups users who tty locale getconf lsb_release hostid sw_vers systemd-detect-virt':
    'only-reads',
  'lscpu lsmem lsusb lsmod modinfo lslogins getenforce sestatus getsebool aa-status': 'only-reads',
  'runlevel zdump system_profiler': 'only-reads',
  lspci: { flags: '-v -n -k -t -m -D -s= -d=' },
  lshw: { flags: '-short -json -businfo -sanitize -class= -C= -c=' },
  dmidecode: { flags: '-q -t= -s= --type= --string=' },
  sensors: { flags: '-A -f -j -u' },
  numactl: { flags: '-H -s --hardware --show', wraps: 0 },
  'nvidia-smi': {
    wholeFlags: true,
    flags: `-q -L -x -d= -i= -l -m --query --list-gpus --query-gpu= --query-compute-apps= --format=
      --display= --id=`,
    when: { '-pl= -pm= -ac= -lgc= -lmc= -r -c= --gpu-reset': 'changes-system' },
    subcommands: { topo: { flags: '-m' }, 'dmon pmon': { flags: '-c= -s= -d=' } },
  },
  getent: { check: getent },
  date: {
    flags: `-u -R -I? -d= -r= --utc --date= --iso-8601? --rfc-3339= --rfc-email --reference= -v=`,
    when: { '-s= --set=': 'changes-system' },
    words: [[/^(?!\+)/, 'changes-system']],
    output: dated,
  },
  hostname: {
    flags: `-f -s -d -i -I -A -a --fqdn --short --domain --ip-address --all-ip-addresses`,
    when: { '-F= -b --file=': 'changes-system' },
    operands: ['changes-system'],
    prints: [A_NAME, '-f -s'],
  },
  hostnamectl: control('status'),
  timedatectl: control('status show list-timezones timesync-status show-timesync'),
  localectl: control('status list-locales list-keymaps'),
  loginctl: control('list-sessions list-users session-status user-status show-session show-user'),
  networkctl: control('list status lldp'),
  sysctl: {
    flags: '-a -A -n -N -e -b -r= --all --values --names --pattern=',
    when: { '-w -p? --write --load? --system': 'changes-system' },
    words: [[/=/, 'changes-system']],
  },
  chronyc: {
    flags: '-n -c',
    subcommands: {
      'tracking sources sourcestats activity': { flags: '-v -a', operands: ['unknown-use'] },
      '*': 'changes-system',
    },
  },
  ntpq: { does: 'unknown-use', modes: { '-p': { flags: '-n', operands: ['connects'] } } },
  ntpstat: 'only-reads',
  hwclock: {
    flags: '-r --show --verbose',
    when: { '-w -s --systohc --hctosys --set': 'changes-system' },
  },
  'needs-restarting': { flags: '-r -s' },
  ldconfig: { does: 'changes-system', modes: { '-p --print-cache': {} } },
  'update-alternatives alternatives': {
    does: 'changes-system',
    modes: { '--list --display --query --get-selections': {} },
  },
  crontab: { does: 'changes-system', when: { '-r': 'deletes' }, modes: { '-l': { flags: '-u=' } } },
  atq: 'only-reads',
  'at batch atrm modprobe insmod rmmod setenforce setsebool semanage ntpdate': 'changes-system',
  'update-grub grub-install update-initramfs dracut defaults csrutil': 'changes-system',

  chage: { does: 'changes-access', modes: { '-l --list': {} } },
  passwd: { does: 'changes-access', modes: { '-S --status': { flags: '-a' } } },
  'useradd userdel usermod adduser deluser groupadd groupdel groupmod gpasswd': 'changes-access',
  'chpasswd chsh visudo vipw ssh-copy-id': 'changes-access',

  'reboot shutdown poweroff halt kexec init telinit': 'powers-off',

  belay: {
    // Its other commands can start programs, or run an agent with looser rules.
    does: 'changes-access',
    subcommands: { risk: 'only-reads', 'audit history tools skills doctor': 'unknown-use' },
  },
};
