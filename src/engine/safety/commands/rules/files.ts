import {
  changeAccess,
  copy,
  dd,
  move,
  remove,
  rsync,
  shred,
  writesHere,
} from '../programs/changes.ts';
import { find } from '../programs/find.ts';
import { listed, resolved } from '../programs/lines.ts';
import { fd } from '../programs/search.ts';
import type { Rules } from '../rule.ts';
import { PATH } from '../shell/values.ts';

const COPY_FLAGS = '-t= -S= --target-directory= --suffix=';

export const FILES: Rules = {
  'ls dir vdir': { flags: '*', output: listed },
  'stat basename dirname namei pathchk getfacl lsattr getcap mountpoint whereis': 'only-reads',
  'eza exa lsd locate plocate mlocate': 'only-reads',
  'realpath readlink': { flags: '*', output: resolved },
  which: { flags: '*', prints: [{ text: PATH, many: true }, '-a'] },
  du: { flags: '* --files0-from=read' },
  tree: {
    flags: `-a -d -l -f -x -i -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -n -C -A -S -J -X -L=
      -P= -I= -o=write --noreport --charset= --filelimit= --dirsfirst --filesfirst --prune --du
      --si --sort= --gitignore --matchdirs --ignore-case --timefmt= --inodes`,
    // A letter's value is always the next word, so the letters after it are flags too.
    check: (call) => call.mentions(/^-\w*[LPI]\d*[a-zA-Z]/) && call.does('unknown-flag'),
  },
  file: { flags: '-b -i -I -L -h -k -s -z -N -0 -F= --brief --mime --mime-type --mime-encoding' },
  find: { parse: find },
  'fd fdfind': {
    flags: `-H -I -u -s -i -g -F -a -l -L -p -0 -1 -d= -t= -e= -E= -S= -c= -o= --hidden --no-ignore
      --unrestricted --glob --fixed-strings --absolute-path --list-details --follow --full-path
      --print0 --ignore-case --case-sensitive --max-depth= --min-depth= --type= --extension=
      --exclude= --size= --color= --owner= --changed-within= --changed-before= --max-results=`,
    when: { '-x -X --exec --exec-batch': 'runs-code' },
    check: fd,
  },
  'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum shasum md5': {
    flags: '* -a= --algorithm=',
    operands: ['measure'],
  },
  'cloc tokei scc': { flags: '--exclude-dir= --include-lang= --by-file --exclude= --sort=' },

  'touch mkdir mkfifo': { does: 'changes-files', flags: '-m= -d= -t= -r=', operands: ['write'] },
  'truncate fallocate': { does: 'deletes', flags: '-s= -l= -r= --size=', operands: ['write'] },
  'tee sponge': { flags: '-a -i -p --append', operands: ['write'] },
  'cp ln link': { does: 'changes-files', flags: COPY_FLAGS, check: copy },
  install: { does: 'changes-files', flags: `${COPY_FLAGS} -m= -o= -g=`, check: copy },
  mv: { does: 'changes-files', flags: COPY_FLAGS, check: move },
  rsync: { does: 'connects', flags: '-n --dry-run -e= --rsh= --exclude= --include=', check: rsync },
  scp: { does: 'connects', flags: '-P= -i= -o= -F= -J= -l= -c=', check: copy },
  rm: { does: 'deletes', flags: '* -r -R --recursive', check: remove },
  'rimraf srm': { does: 'deletes', operands: ['wipe'] },
  'rmdir unlink trash trash-put': 'deletes',
  shred: {
    does: 'deletes',
    flags: '-n= -s= --iterations= --size=',
    operands: ['format'],
    check: shred,
  },
  dd: { parse: dd },
  chmod: { does: 'changes-files', flags: '* -R --recursive', check: changeAccess },
  'chown chgrp': { does: 'changes-access', flags: '* -R --recursive', check: changeAccess },
  'chattr setfacl setcap chcon restorecon': 'changes-access',
  'mktemp mknod': 'changes-files',
  'rename split csplit': { does: 'changes-files', check: writesHere },
  patch: {
    does: 'changes-files',
    flags: '-p= -i=read -d=write -o=write',
    operands: ['write', 'read'],
    check: writesHere,
  },
  'dos2unix unix2dos': { does: 'changes-files', operands: ['write'] },
  'vi vim nvim nano emacs ed ex code open xdg-open': 'runs-code',
};
