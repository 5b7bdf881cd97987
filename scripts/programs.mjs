// Finds, installs and runs the outside programs that the scripts and the test rigs need.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));
const onWindows = process.platform === 'win32';

export function giveUp(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's folder, and ends this process if it fails. */
export function run(program, args, options = {}) {
  // Windows runs `npm`, `code` and their like only through a shell.
  const [command, ...rest] = [program, ...args].map((word) =>
    onWindows && word.includes(' ') ? `"${word}"` : word,
  );
  const settings = { cwd: root, stdio: 'inherit', shell: onWindows, ...options };
  const { status, error } = spawnSync(command, rest, settings);
  if (error) giveUp(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** The first of `names` that is on the PATH. */
export function which(...names) {
  const folders = process.env.PATH.split(delimiter);
  const endings = onWindows ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => endings.map((ending) => name + ending))
    .flatMap((file) => folders.map((folder) => join(folder, file)))
    .find((path) => existsSync(path));
}

/** The path of a conda-forge program in .tools/, installed on first use. `title` is for people. */
export function condaProgram(name, spec, title) {
  const prefix = join(root, '.tools', name);
  const stamp = join(prefix, `.installed-${encodeURIComponent(spec)}`);
  if (!existsSync(stamp)) {
    const conda = which('micromamba', 'mamba', 'conda');
    if (!conda) {
      giveUp(`Install ${title}. Or install micromamba, and this puts ${name} in .tools/.`);
    }
    console.error(`Installing ${spec} in .tools/${name}`);
    rmSync(prefix, { recursive: true, force: true });
    run(conda, ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec]);
    writeFileSync(stamp, '');
  }
  return onWindows ? join(prefix, `${name}.exe`) : join(prefix, 'bin', name);
}

/** The node_modules of .tools/FOLDER, where it installs a package on first use, without scripts. */
export function npmTool(folder, name, version) {
  const prefix = join(root, '.tools', folder);
  const modules = join(prefix, 'node_modules');
  // npm writes this last, so an install that was cut short is made again.
  const record = join(modules, '.package-lock.json');
  const { packages } = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : {};
  if (packages?.[`node_modules/${name}`]?.version !== version) {
    console.error(`Installing ${name} ${version} in .tools/${folder}`);
    mkdirSync(prefix, { recursive: true });
    const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--save-exact'];
    run('npm', ['install', '--prefix=.', ...options, `${name}@${version}`], { cwd: prefix });
  }
  return modules;
}

export function codeServer() {
  return which('code-server') ?? condaProgram('code-server', 'code-server=4.114.0', 'code-server');
}

let aptIsUpdated = false;

/** Installs Debian packages, where this user may. */
function aptInstall(...packages) {
  if (!which('apt-get') || process.getuid() !== 0) return;
  if (!aptIsUpdated) run('apt-get', ['update', '-q']);
  aptIsUpdated = true;
  run('apt-get', ['install', '-qy', ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

/** What `find` gives, if need be after installing `packages`. Otherwise it says to get `title`. */
function debianProgram(title, find, packages) {
  if (!find()) aptInstall(...packages);
  return (
    find() ?? giveUp(`Install ${title} (on Debian: sudo apt-get install ${packages.join(' ')}).`)
  );
}

/** A user's PATH often lacks /usr/sbin. */
function daemon(name) {
  return which(name) ?? [join('/usr/sbin', name)].find(existsSync);
}

export function sshd() {
  return debianProgram('OpenSSH', () => daemon('sshd'), ['openssh-server']);
}

/** Without these, the SSH tests of sudo, one-time codes, ACLs, nginx and shells are skipped. */
export function sshExtras() {
  const packages = ['sudo', 'libpam-oath', 'fish', 'tcsh', 'procps', 'acl', 'nginx'];
  if (spawnSync('dpkg', ['-s', ...packages]).status) aptInstall(...packages);
}

export function chromium() {
  // The first has no window of its own to draw, so it costs less.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  const find = () => process.env.CHROMIUM ?? which(...names);
  const title = 'Chromium, or set CHROMIUM to the path of a Chrome';
  return debianProgram(title, find, ['chromium-headless-shell', 'fonts-noto-cjk']);
}

/** The server, with `initdb` beside it. Debian keeps both off the PATH. */
export function postgres() {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian) : [];
  const installed = versions
    .map((version) => join(debian, version, 'bin/postgres'))
    .find(existsSync);
  return (
    which('postgres') ?? installed ?? condaProgram('postgres', 'postgresql=18.6', 'PostgreSQL')
  );
}

/** conda-forge has no MariaDB server. Debian's core packages start no service. */
export function mariadb() {
  const packages = ['--no-install-recommends', 'mariadb-server-core', 'mariadb-client-core'];
  return debianProgram('MariaDB', () => daemon('mariadbd'), packages);
}

export function mongod() {
  return which('mongod') ?? condaProgram('mongod', 'mongodb=8.3.7', 'MongoDB');
}
