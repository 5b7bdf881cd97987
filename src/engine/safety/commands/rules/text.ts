import { awk } from '../programs/awk.ts';
import { concatenated, counted, sequence } from '../programs/lines.ts';
import { grep, jq, ripgrep } from '../programs/search.ts';
import { sed } from '../programs/sed.ts';
import type { Rule, Rules } from '../rule.ts';

/** Shows the files that it is given, and has no flag that does more. */
function shows(flags = ''): Rule {
  return { flags: `* ${flags}`, operands: ['read'] };
}

const CONTEXT = '-A= -B= -C= -m= --after-context= --before-context= --context= --max-count=';
const PATTERNS = '-e= -f=read --regexp= --file=read';

export const TEXT: Rules = {
  'tr expr factor yes cal ncal numfmt tput clear uuidgen': 'only-reads',
  seq: { flags: '*', output: sequence },
  bc: { flags: '-l -q', operands: ['read'] },

  cat: { ...shows(), output: concatenated },
  'head tail': {
    ...shows('-# -n= -c= -s= --lines= --bytes= --pid= --sleep-interval='),
    passes: '-# -n --lines',
  },
  tac: { ...shows('-s='), passes: '' },
  'rev nl fold fmt expand unexpand pr tsort comm join cmp colrm col od look': shows(),
  cut: shows('-d= -f= -c= -b= --delimiter= --fields= --output-delimiter='),
  paste: shows('-d= --delimiters='),
  column: shows('-s= -o= -c= -N='),
  'hexdump hd': shows('-n= -s= -e= -f=read'),
  'base64 base32': { flags: '-d -D -i -w= --decode --wrap=', operands: ['read'] },
  xxd: {
    flags: '-a -b -i -p -r -u -e -ps -c= -g= -l= -s=',
    wholeFlags: true,
    operands: ['read', 'write'],
  },
  iconv: { flags: '-c -l -s -f= -t= -o=write --from-code= --to-code=', operands: ['read'] },
  'less more': {
    flags: '-N -S -R -r -F -X -n -i',
    operands: ['read'],
    words: [[/^\+(?![\dGF]+$)/, 'runs-code']],
  },
  'bat batcat': {
    flags: `-p -n -A -P -l= -r= --plain --number --language= --line-range= --style= --color=
      --paging=`,
    operands: ['read'],
  },
  wc: { flags: '* --files0-from=read', operands: ['measure'], output: counted },
  sort: {
    flags: `-b -d -f -g -i -M -h -n -R -r -V -c -C -m -s -u -z -k= -t= -S= -T= -o=write
      --output=write --check --reverse --unique --stable --numeric-sort --human-numeric-sort
      --general-numeric-sort --version-sort --ignore-case --zero-terminated --key=
      --field-separator= --parallel= --sort=`,
    when: { '--compress-program=': 'hides-code' },
    operands: ['read'],
    passes: '-n -r -u -V -z -f',
  },
  uniq: {
    flags: '-c -d -D -i -u -z -f= -s= -w= --count --repeated --unique --ignore-case',
    operands: ['read', 'write'],
    passes: '',
  },
  shuf: { flags: '-n= -i= -r -z -o=write', operands: ['read'] },
  'diff colordiff': {
    flags: '* -x= -I= -U= -W= -X=read --exclude= --label= --from-file=search --to-file=search',
    operands: ['search'],
  },

  'grep egrep fgrep rgrep': {
    flags: `* ${CONTEXT} ${PATTERNS} -r -R -d= -D= -X= --recursive --dereference-recursive
      --directories= --devices= --include= --exclude= --exclude-dir= --exclude-from= --label=
      --binary --binary-files= --group-separator= --files-with-matches --files-without-match`,
    check: grep,
  },
  'zgrep zegrep zfgrep bzgrep xzgrep zstdgrep': {
    flags: `${CONTEXT} ${PATTERNS} -# -a -c -E -F -h -H -i -l -L -n -o -P -q -s -v -w -x --color?`,
    check: grep,
  },
  rg: {
    flags: `* ${CONTEXT} ${PATTERNS} -n -i -F -w -l -S -g= -t= -T= -r= -E= -j= -M= -d= --files
      --glob= --iglob= --type= --type-not= --type-add= --type-clear= --type-list --replace=
      --encoding= --threads= --color= --colors= --max-columns= --max-depth= --maxdepth=
      --max-filesize= --sort= --sortr= --engine= --ignore --ignore-file=read --context-separator=
      --path-separator= --field-match-separator= --field-context-separator= --pre-glob=
      --dfa-size-limit= --regex-size-limit= --hyperlink-format= --generate= --files-with-matches`,
    when: { '--pre= --hostname-bin=': 'hides-code' },
    check: ripgrep,
  },
  ag: { flags: '-i -l -w -s -Q -c -v -n -G= -m= --hidden --ignore= --nocolor', check: ripgrep },

  'sed gsed': {
    flags: `-n -E -r -s -u -z -e= --quiet --silent --regexp-extended --separate --null-data
      --unbuffered --posix --sandbox --expression=`,
    when: { '-f= --file=': 'hides-code', '-i? -I? --in-place?': 'changes-files' },
    check: sed,
  },
  'awk gawk mawk nawk': {
    flags: '-F= -v= --field-separator= --assign= --csv --posix',
    when: { '-f= --file=': 'runs-code' },
    check: awk,
  },
  'jq gojq': {
    flags: `-r -c -e -s -n -j -a -S -R -C -M --raw-output --compact-output --exit-status --slurp
      --tab --null-input --join-output --sort-keys --raw-input --monochrome-output --color-output
      --stream --unbuffered --indent= --arg== --argjson== --slurpfile==read --rawfile==read`,
    check: jq,
  },
  yq: {
    flags: '-r -e -n -y -P -C -M -N -o= -p= -I= --output-format= --prettyPrint --no-doc',
    when: { '-i --inplace --in-place': 'changes-files' },
    check: jq,
  },
  xmllint: {
    flags: '--noout --format --nonet --xpath=',
    operands: ['read'],
    words: [[/:\//, 'connects']],
  },
  envsubst: 'reads-secrets',
  man: { flags: '-k -f -w -a', words: [[/\//, 'unknown-use']] },
  'apropos whatis': { flags: '-a -e -r -w' },

  'strings nm readelf objdump size': {
    flags: `-a -A -C -d -D -f -g -h -H -l -p -r -s -S -T -u -V -W -x -n -# --demangle --wide --all
      --dynamic --defined-only --file-header`,
    operands: ['read'],
    // `@file` gives them more arguments.
    words: [[/^@/, 'unknown-file']],
  },
  // It can run the file's own loader, so the file must be one of the system's.
  ldd: { flags: '-v', words: [[/^(?!\/(usr|s?bin|lib\w*)\/)|\.\./, 'runs-code']] },
};
