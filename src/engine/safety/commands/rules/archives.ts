import { tar, unzip } from '../programs/changes.ts';
import type { Rule, Rules } from '../rule.ts';

const COMPRESSOR_FLAGS = '-# -d -f -k -q -v --decompress';

const TAR_FLAGS = `-z -j -J -a -v -f= -C= --file= --directory= --verbose --gzip --bzip2 --xz --zstd
  --wildcards --exclude= --full-time --numeric-owner`;

const COMPRESSOR: Rule = {
  does: 'changes-files',
  operands: ['write'],
  modes: {
    '-c --stdout': { flags: COMPRESSOR_FLAGS, operands: ['read'] },
    '-l -t --list --test': { flags: '-q -v' },
  },
};

export const ARCHIVES: Rules = {
  'zcat gzcat bzcat xzcat zstdcat lz4cat': { flags: '-f -q', operands: ['read'] },
  'gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd': COMPRESSOR,
  'tar gtar bsdtar': {
    flags: `${TAR_FLAGS} -t --list`,
    when: {
      '-c -x -r -u --create --extract --append --update --delete': 'changes-files',
      '-I= -F= --use-compress-program= --to-command=': 'hides-code',
      '--checkpoint-action= --info-script= --rsh-command=': 'hides-code',
      '--remove-files': 'deletes',
    },
    bareFlags: true,
    check: tar,
  },
  unzip: {
    does: 'changes-files',
    flags: '-d=write',
    modes: { '-l -t -v -Z': { flags: '-q -1' }, '-p': { flags: '-q', operands: ['read'] } },
    // Its flags end at the archive. After that, only `-d` is one, and the rest name members.
    wraps: 0,
    launch: unzip,
  },
  zipinfo: 'only-reads',
  zip: { does: 'changes-files', flags: '-x=', operands: ['write', 'search'] },
  '7z 7za unrar': { does: 'changes-files', subcommands: { 'l t': {} } },
  jar: { does: 'changes-files', bareFlags: true, modes: { '-t': { flags: '-v -f' } } },
  'cpio ar rar lz4': 'changes-files',
};
