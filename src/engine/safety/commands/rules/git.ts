import {
  checkout,
  gitConfig,
  gitGrep,
  gitOptions,
  revision,
  showsContents,
  tracked,
} from '../programs/git.ts';
import type { Rule, Rules } from '../rule.ts';
import { A_NAME, NAMES } from '../shell/values.ts';

/** For all that take the flags of `git log` and `git diff`. */
const HISTORY: Rule = {
  flags: `* -# -n= -S= -G= -L= -O=read --grep= --author= --committer= --since= --until= --after=
    --before= --no-index --text`,
  when: { '--output=write': 'changes-files', '--ext-diff --show-signature': 'runs-code' },
  check: showsContents,
};

const REF_FILTERS = '-i --ignore-case --sort= --format= --color? --no-color --column? --no-column';
const LISTS_REFS = '-l --list --contains --no-contains --merged --no-merged --points-at';
const BRANCH_FLAGS = `${REF_FILTERS} -a -r -v --all --remotes --verbose --show-current --abbrev?`;

const SUBCOMMANDS: Rules = {
  'status show-ref show-branch ls-tree name-rev count-objects cherry version': 'only-reads',
  'for-each-ref check-ignore check-attr check-ref-format': 'only-reads',
  'log show diff whatchanged range-diff diff-tree diff-index diff-files rev-list': HISTORY,
  shortlog: { ...HISTORY, flags: '* -n -s -e' },
  'blame annotate': {
    ...HISTORY,
    flags: '* -L= -S=read --contents=read --ignore-revs-file=read --ignore-rev=',
  },
  'cat-file': { flags: '-p -t -s -e', check: showsContents },
  grep: {
    flags: '* -e= -f=read -A= -B= -C= -m= --no-index --untracked --max-depth= --or',
    when: { '-O? --open-files-in-pager?': 'hides-code' },
    check: gitGrep,
  },
  'ls-files': { flags: '*', output: tracked },
  'rev-parse': { flags: '*', output: revision },
  'merge-base describe': { flags: '*', prints: [A_NAME, '--tags --abbrev --always'] },
  help: { flags: '-a -g' },
  fsck: { flags: '--full --unreachable --dangling --no-dangling --no-reflogs --strict' },
  'symbolic-ref': {
    flags: '-q --short',
    operands: ['text', 'changes-repository'],
    prints: [A_NAME, '-q --short'],
  },

  branch: {
    flags: BRANCH_FLAGS,
    when: {
      '-D -f -M --force': 'discards-work',
      '-d -m -c -u --delete --move': 'changes-repository',
    },
    modes: { [LISTS_REFS]: { flags: BRANCH_FLAGS } },
    operands: ['changes-repository'],
    prints: [NAMES, '--show-current'],
  },
  tag: {
    flags: `${REF_FILTERS} -n?`,
    when: { '-d --delete': 'discards-work' },
    modes: { [LISTS_REFS]: { flags: `${REF_FILTERS} -n?` } },
    operands: ['changes-repository'],
  },
  config: {
    flags: `-l -z --list --get --get-all --get-regexp --global --system --local --worktree --bool
      --show-origin --show-scope --name-only --int --all --type= --default= -f=read --file=read`,
    when: { '--unset --unset-all --add --replace-all -e --edit': 'changes-repository' },
    words: [[/token|passw|secret|extraheader/i, 'reads-secrets']],
    check: gitConfig,
  },
  remote: {
    flags: '-v --verbose',
    subcommands: {
      'get-url': 'only-reads',
      show: { operands: ['connects'], modes: { '-n': {} } },
      '*': 'changes-repository',
    },
  },
  reflog: { ...HISTORY, words: [[/^(expire|delete|drop|write)$/, 'discards-work']] },
  stash: {
    does: 'changes-repository',
    subcommands: { 'list show': HISTORY, 'drop clear': 'discards-work' },
  },
  worktree: {
    subcommands: { list: 'only-reads', remove: 'discards-work', '*': 'changes-repository' },
  },
  submodule: {
    subcommands: {
      'status summary': { flags: '--recursive --cached' },
      foreach: 'hides-code',
      deinit: 'discards-work',
      '*': 'changes-repository',
    },
  },
  'notes sparse-checkout': { subcommands: { 'list show': {}, '*': 'changes-repository' } },
  bisect: { subcommands: { log: {}, run: 'runs-code', '*': 'changes-repository' } },
  lfs: { subcommands: { 'ls-files status version': 'only-reads' } },

  'add commit merge cherry-pick revert init mv am apply pull fetch': 'changes-repository',
  'repack update-index bundle maintenance': 'changes-repository',
  clone: {
    does: 'changes-repository',
    flags: '-b= --branch= --depth=',
    operands: ['text', 'write'],
  },
  'format-patch archive': { does: 'changes-repository', flags: '-o=write --output=write' },
  gc: { does: 'changes-repository', when: { '--prune?': 'discards-work' } },
  rebase: { does: 'changes-repository', when: { '-x= --exec=': 'hides-code' } },
  checkout: {
    does: 'changes-repository',
    when: { '-f -B --force': 'discards-work' },
    check: checkout,
  },
  switch: {
    does: 'changes-repository',
    when: { '-f -C --force --force-create --discard-changes': 'discards-work' },
  },
  reset: { does: 'changes-repository', when: { '--hard --merge': 'discards-work' } },
  restore: { does: 'discards-work', modes: { '--staged -S': { does: 'changes-repository' } } },
  clean: { does: 'discards-work', modes: { '-n --dry-run': { flags: '-d -x -X -f' } } },
  'rm prune filter-branch filter-repo update-ref': 'discards-work',
  push: {
    does: 'connects',
    when: { '-f -d --force --force-with-lease? --delete --mirror --prune': 'discards-work' },
    words: [[/^[+:]/, 'discards-work']],
  },
  'ls-remote': 'connects',
  credential: 'reads-secrets',
};

export const GIT: Rules = {
  git: {
    flags: '-C= -c= -P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects',
    helps: true,
    check: gitOptions,
    subcommands: SUBCOMMANDS,
  },
  svn: {
    subcommands: { 'status st info': { flags: '-q -v', words: [[/:\/\/|^\^/, 'connects']] } },
  },
};
