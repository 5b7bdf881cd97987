import { parted } from '../programs/changes.ts';
import type { Rule, Rules } from '../rule.ts';

const FORMATS: Rule = { does: 'changes-disk', flags: '*', operands: ['format'] };

export const DISKS: Rules = {
  findmnt: { flags: '* -F=read --tab-file=read' },
  'df lsblk lsscsi xfs_info nfsstat nfsiostat filefrag quota duf': 'only-reads',
  blkid: { flags: '-p -i -k -l -o= -s= -t= -L= -U=' },
  dumpe2fs: { flags: '-h -b' },
  mount: {
    flags: '-l -v -t=',
    when: { '-a --all -o=': 'changes-system' },
    operands: ['changes-system'],
  },
  swapon: {
    flags: '-s --show? --summary --bytes --noheadings --raw',
    when: { '-a --all': 'changes-system' },
    operands: ['changes-system'],
  },
  losetup: {
    flags: '-a -l -J --all --list',
    when: { '-d -D': 'changes-disk' },
    operands: ['changes-system'],
  },
  'umount swapoff fstrim eject': 'changes-system',
  sync: 'changes-state',
  smartctl: {
    flags: '-a -x -i -H -A -c -j -l -d= --all --xall --info --health --attributes --scan --json',
    // As in `-l scterc,70,70`, which sets a limit.
    words: [[/,/, 'changes-system']],
  },
  'lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan': {
    flags: '-a -v -m -o= -O= --all --units= --noheadings --segments --separator= --options=',
  },
  'lvcreate lvextend lvresize lvreduce vgcreate vgextend vgreduce pvcreate pvmove': 'changes-disk',
  'resize2fs xfs_growfs growpart partprobe fsck e2fsck xfs_repair debugfs cfdisk': 'changes-disk',
  'lvremove vgremove pvremove': 'drops-data',

  // On an image file, these change only that file.
  'mkfs mke2fs mkswap mkdosfs mkntfs newfs': { does: 'deletes', operands: ['format'] },
  blkdiscard: FORMATS,
  wipefs: { flags: '-J -p -i -O=', modes: { '-a --all -o --offset': FORMATS } },
  badblocks: { does: 'changes-state', modes: { '-w': FORMATS } },
  'fdisk sfdisk gdisk': { does: 'changes-disk', modes: { '-l --list': { flags: '-u' } } },
  sgdisk: {
    does: 'changes-disk',
    modes: { '-p --print': {}, '-Z -z -o --zap --zap-all --clear': FORMATS },
  },
  parted: { flags: '-l -s -m -a= --list --script --align=', check: parted },
  tune2fs: { does: 'changes-disk', modes: { '-l': {} } },
  hdparm: {
    does: 'changes-disk',
    modes: { '-I -i': {}, '--security-erase --security-erase-enhanced': FORMATS },
  },
  blockdev: {
    does: 'changes-disk',
    modes: { '--getsize64 --getsz --getro --getra --getss --report': {} },
  },
  mdadm: {
    does: 'changes-disk',
    modes: { '-D -E -Q --detail --examine --query': { flags: '-s -v --scan' } },
  },
  cryptsetup: {
    does: 'changes-disk',
    subcommands: { 'status isLuks': {}, 'luksFormat luksErase erase': FORMATS },
  },
  dmsetup: { does: 'changes-disk', subcommands: { 'ls info status deps': { flags: '-c --tree' } } },
  nvme: {
    does: 'changes-disk',
    subcommands: {
      'list smart-log id-ctrl error-log': { flags: '-H -o=' },
      'format sanitize': FORMATS,
    },
  },
  zpool: {
    does: 'changes-disk',
    subcommands: {
      'status list iostat get history': { flags: '-v -x -H -p -P -o=' },
      destroy: 'drops-data',
    },
  },
  zfs: {
    does: 'changes-system',
    subcommands: { 'list get': 'only-reads', 'destroy rollback': 'drops-data' },
  },
  btrfs: {
    does: 'changes-disk',
    subcommands: {
      'filesystem fi subvolume device scrub balance': {
        does: 'changes-disk',
        subcommands: { 'show df usage list status stats': { flags: '-h -T' } },
      },
    },
  },
  diskutil: {
    does: 'changes-disk',
    subcommands: { 'list info': {}, 'eraseDisk zeroDisk randomDisk secureErase': 'wipes-disk' },
  },
};
