// Languages, build tools and test runners. Nearly all that they do runs code.
import { interpreter, python } from '../programs/interpreters.ts';
import type { Rules } from '../rule.ts';

export const LANGUAGES: Rules = {
  python: { about: '--version --help -V', parse: python },
  'node nodejs ruby perl lua': { about: '--version --help -v', parse: interpreter },
  php: { about: '--version --help -v -m --ini', parse: interpreter },
  'java javac': { does: 'runs-code', about: '--version --help -version' },
  'deno tsx ts-node Rscript R julia swift kotlin scala dart elixir irb dc': 'runs-code',
  'gcc g++ cc c++ clang clang++ rustc nvcc protoc': {
    does: 'runs-project',
    about: '--version --help -v -V',
  },
  tsc: { does: 'runs-project', about: '--version --help -v' },
  'make gmake just task ninja cmake ctest meson ant': { does: 'runs-project', named: 1 },
  // These load the project's own code before they print even their version or help.
  'rake rails bazel sbt mix': {
    does: 'runs-project',
    about: '',
    named: 1,
    words: [[/^(db:|ecto\.)(drop|reset|purge)/, 'drops-data']],
  },
  'pytest tox mocha rspec flake8 pylint rubocop webpack turbo nx': {
    does: 'runs-project',
    about: '',
  },
  'mvn gradle': {
    does: 'runs-project',
    about: '--version -v -version',
    obeys: '.mvn/*',
    named: 1,
    words: [[/^(deploy|publish)/, 'publishes']],
  },
  'nox jest vitest playwright phpunit flutter': 'runs-project',
  'eslint prettier biome oxlint ruff black isort mypy pyright': 'runs-project',
  'vite esbuild next golangci-lint pre-commit': 'runs-project',
  shellcheck: { flags: '-f= -s= -S= -e=', operands: ['read'] },
  gofmt: { flags: '-l -d -s -e', when: { '-w': 'changes-files' }, operands: ['search'] },
  go: {
    subcommands: {
      version: { flags: '-m' },
      env: { flags: '-json', when: { '-w -u': 'changes-system' } },
      'get install mod': 'changes-packages',
      run: 'runs-code',
      '*': 'runs-project',
    },
  },
  cargo: {
    about: '--version --help -V',
    subcommands: {
      version: {},
      'add remove install uninstall update': 'changes-packages',
      'publish yank': 'publishes',
      '*': 'runs-project',
    },
  },
  dotnet: {
    about: '--version --help --info --list-sdks --list-runtimes',
    subcommands: { nuget: 'publishes', '*': 'runs-project' },
  },
  'pkg-config': { flags: '--modversion --cflags --libs --exists --list-all' },
};
