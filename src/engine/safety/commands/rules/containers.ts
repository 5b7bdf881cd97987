import { copyAcross, inspect, names } from '../programs/containers.ts';
import { takesAddresses } from '../programs/system.ts';
import { execInside } from '../programs/wrappers.ts';
import type { Rule, Rules } from '../rule.ts';

// Podman takes its own flags anywhere, and some name a program, so none of these allows all flags.
const LISTS: Rule = {
  flags: `-a -q -s -l -f= -n= --all --quiet --size --latest --last= --filter= --format= --no-trunc
    --digests --services --status=`,
  output: names,
};
const SHOWS: Rule = {
  flags: `-a -f -t -v -H -n= --all --follow --timestamps --details --verbose --tail= --since=
    --until= --filter= --format= --no-stream --no-trunc --no-color --no-log-prefix --short`,
};
const INSPECTS: Rule = {
  flags: '-s -f= --format= --type= --size --pretty --verbose',
  check: inspect,
};
const EXECUTES: Rule = {
  flags: '-i -t -T -u= -w= --interactive --tty --no-TTY --user= --workdir= --index=',
  when: { '-e= --env= --env-file=read': 'sets-variable', '--privileged': 'changes-access' },
  wraps: 1,
  launch: execInside,
};
const SAVES: Rule = { does: 'changes-state', flags: '-o=write --output=write' };
/** What follows the container is given to `ps`. */
const TOP: Rule = {
  wraps: 1,
  flags: '-ef',
  launch: (call, words) => words.length > 0 && call.run([{ text: 'ps' }, ...words]),
};

const ON_CONTAINERS: Rules = {
  'ps ls list': LISTS,
  'logs stats port diff': SHOWS,
  top: TOP,
  inspect: INSPECTS,
  exec: EXECUTES,
  'start stop restart kill pause unpause update': 'controls-services',
  'rm remove prune': 'deletes',
  // A container can be given the machine's own files.
  'run create': {
    does: 'runs-code',
    when: { '--privileged --pid= -v= --volume= --mount=': 'changes-access' },
  },
  cp: { does: 'changes-state', check: copyAcross },
  export: SAVES,
  'commit rename': 'changes-state',
};

const ON_OBJECTS: Rules = {
  'ls list ps': LISTS,
  'history logs show df info events services version': SHOWS,
  inspect: INSPECTS,
  'rm remove': 'deletes',
  prune: { does: 'deletes', when: { '--volumes': 'drops-data' } },
  reset: 'drops-data',
  push: 'publishes',
  save: SAVES,
  'update scale rollback deploy start stop restart kill': 'controls-services',
  '*': 'changes-state',
};

const COMPOSE: Rule = {
  flags: '-f=read -p= --file=read --project-name= --profile= --project-directory= --ansi=',
  check: (call) => takesAddresses(call, call.values('-f --file')),
  helps: true,
  subcommands: {
    'ps ls': LISTS,
    'logs top images port version stats events': SHOWS,
    // It fills in the values of `.env`.
    config: {
      does: 'reads-secrets',
      modes: { '-q --quiet --services --volumes --images --profiles': {} },
    },
    exec: EXECUTES,
    'up start stop restart kill pause unpause scale': 'controls-services',
    down: { does: 'controls-services', when: { '-v --volumes': 'drops-data' } },
    rm: 'deletes',
    'build run pull create': 'runs-project',
    push: 'publishes',
  },
};

export const CONTAINERS: Rules = {
  'docker podman nerdctl': {
    about: '--version --help -v',
    flags: '--context= --namespace=',
    when: { '-H= --host=': 'connects' },
    helps: true,
    subcommands: {
      ...ON_CONTAINERS,
      container: { subcommands: ON_CONTAINERS },
      'image volume network system context node service stack pod': { subcommands: ON_OBJECTS },
      // Here `history` has subcommands of its own.
      'builder buildx': { subcommands: { ...ON_OBJECTS, history: { subcommands: { ls: LISTS } } } },
      'plugin secret config': { subcommands: { 'ls list': LISTS } },
      compose: COMPOSE,
      images: LISTS,
      'info version history events': SHOWS,
      rmi: 'deletes',
      build: 'runs-project',
      'pull search login': 'connects',
      push: 'publishes',
      save: SAVES,
      'tag load logout': 'changes-state',
    },
  },
  'docker-compose podman-compose': COMPOSE,
  crictl: {
    subcommands: {
      'ps pods images logs stats info inspect version imagefsinfo': {
        flags: '-a -q -f -p -t -o= --name= --state= --namespace= --tail= --since=',
      },
      'rm rmi rmp': 'deletes',
      'stop stopp': 'controls-services',
    },
  },
  virsh: {
    does: 'controls-services',
    subcommands: { 'list dominfo nodeinfo': { flags: '--all' } },
  },
};
