import { runner } from '../guesses.ts';
import type { Rule, Rules } from '../rule.ts';

const RUNNER: Rule = {
  does: 'runs-code',
  flags: '-n= -p= --name= --package= --python= --with=',
  wraps: 0,
  launch: runner,
};

const NODE_PACKAGES: Rules = {
  'install i ci add remove rm uninstall update up upgrade link dedupe prune': 'changes-packages',
  'test t start build lint': 'runs-project',
  'run run-script': { does: 'runs-project', named: 1 },
  'exec x dlx': RUNNER,
  'create init': 'runs-code',
  'view info show search outdated audit': 'connects',
  'publish unpublish deprecate': 'publishes',
  'token login adduser': 'reads-secrets',
};

const NODE_QUERIES: Rules = {
  'ls list ll why explain root prefix': {
    flags: `-g -a -l -p -r -w= --global --all --long --json --parseable --prod --depth= --omit=
      --workspaces`,
  },
  config: {
    subcommands: {
      get: {
        words: [[/^(?!(registry|prefix|cache|store-dir)$)/, 'reads-secrets']],
        check: (call) => call.operands.length === 0 && call.does('reads-secrets'),
      },
      'list ls': 'reads-secrets',
    },
  },
};

const PIP: Rule = {
  about: '--version --help -V',
  helps: true,
  subcommands: {
    'list show freeze check': {
      flags: '-f -v -l -e --files --verbose --local --user --all --not-required --format=',
      when: { '-o --outdated': 'connects' },
    },
    'install uninstall download wheel': 'changes-packages',
  },
};

const DPKG_QUERIES = `-l -L -s -S -V -C -c -I --list --listfiles --status --search --verify --audit
  --get-selections --print-architecture`;

export const PACKAGES: Rules = {
  apt: {
    subcommands: {
      'list show policy search depends rdepends': {
        flags: '-a --installed --upgradable --upgradeable --all-versions --names-only',
      },
      '*': 'changes-system',
    },
    when: { '-y -q -o=': 'changes-system' },
  },
  'apt-cache': {
    subcommands: {
      'policy show showpkg search depends rdepends madison pkgnames stats': {
        flags: '-n --names-only --installed',
      },
    },
  },
  'apt-mark': { subcommands: { 'showhold showmanual showauto': {}, '*': 'changes-system' } },
  'apt-get': {
    does: 'changes-system',
    modes: {
      '-s --simulate --dry-run': {
        words: [[/^(?!(dist-)?upgrade$|autoremove$)/, 'changes-system']],
      },
    },
  },
  'aptitude add-apt-repository apt-key dpkg-reconfigure zypper emerge': 'changes-system',
  dpkg: { does: 'changes-system', modes: { [DPKG_QUERIES]: {} } },
  'dpkg-query': 'only-reads',
  rpm: {
    does: 'changes-system',
    modes: {
      // A macro in a file's name or a format can run a command.
      '-q --query': {
        flags: `-a -i -l -f -c -d -R --all --last --changelog --requires --provides --whatprovides
          --qf= --queryformat=`,
        check: (call) => call.mentions(/:expand/) && call.does('runs-code'),
        words: [[/%|:\/\//, 'runs-code']],
      },
    },
  },
  'yum dnf': {
    flags: '-q -C',
    when: { '-y': 'changes-system' },
    subcommands: {
      'list info repolist search provides check-update': {
        flags: '-q --installed --available --showduplicates',
      },
      history: { subcommands: { 'list info': {}, '*': 'changes-system' } },
      '*': 'changes-system',
    },
  },
  apk: {
    subcommands: {
      'info list search policy version': { flags: '-v -a -e -L -I --installed' },
      '*': 'changes-system',
    },
  },
  pacman: { does: 'changes-system', modes: { '-Q': { flags: '-i -l -o -s -e -q -d -t' } } },
  'snap flatpak': {
    subcommands: { 'list services changes version': { flags: '--all' }, '*': 'changes-system' },
  },
  brew: {
    subcommands: {
      'list ls leaves config': { flags: '-1 --versions --formula --cask' },
      services: { subcommands: { list: {}, '*': 'controls-services' } },
      '*': 'changes-packages',
    },
    flags: '--prefix',
  },

  npm: {
    about: '--version --help -v',
    flags: '-g',
    subcommands: {
      ...NODE_PACKAGES,
      ...NODE_QUERIES,
      pkg: { subcommands: { get: {} } },
      version: { operands: ['changes-repository'] },
    },
  },
  // A project's own settings can give these a program to run first.
  'yarn pnpm bun': {
    does: 'runs-project',
    about: '--version -v',
    obeys: '.yarnrc*',
    subcommands: NODE_PACKAGES,
  },
  'npx pnpx bunx uvx pipx corepack': RUNNER,

  pip: PIP,
  'uv poetry pipenv pdm': {
    subcommands: { run: RUNNER, publish: 'publishes', '*': 'changes-packages' },
  },
  'conda mamba micromamba': {
    subcommands: {
      'list info': { flags: '-n= -e --name= --envs' },
      env: { subcommands: { list: {}, '*': 'changes-packages' } },
      run: RUNNER,
      '*': 'changes-packages',
    },
  },
  twine: 'publishes',
  gem: {
    about: '--version --help -v',
    subcommands: {
      list: { flags: '-l --local' },
      'push yank': 'publishes',
      '*': 'changes-packages',
    },
  },
  'bundle composer': {
    obeys: 'composer.jso[n]',
    subcommands: { exec: RUNNER, '*': 'runs-project' },
  },
  'pyenv rbenv nvm': { subcommands: { 'versions version ls list current which': {} } },
  rustup: {
    subcommands: {
      'toolchain target component': { subcommands: { list: { flags: '--installed' } } },
    },
  },
};
