import { copyAcross, execInPod, names, showResources } from '../programs/containers.ts';
import type { Rules } from '../rule.ts';

const SELECTS = '-A -l= --all-namespaces --selector= --field-selector=';
const PRINTS = '-o= --output= --no-headers --sort-by=';

export const KUBERNETES: Rules = {
  'kubectl oc': {
    flags: '-n= --namespace= --context= --cluster= --request-timeout= --kubeconfig=settings',
    when: { '-s= --server=': 'connects', '--as= --as-group=': 'changes-access' },
    shares: true,
    helps: true,
    subcommands: {
      'get describe': {
        flags: `${SELECTS} ${PRINTS} -w -L= --watch --show-labels --show-kind --label-columns=
          --ignore-not-found --show-events --chunk-size= --template= --raw=`,
        check: showResources,
        output: names,
      },
      logs: {
        flags: `-f -p -c= -l= --follow --previous --container= --selector= --tail= --since= --prefix
          --since-time= --timestamps --all-containers --all-pods --limit-bytes= --max-log-requests=
          --ignore-errors`,
      },
      'top events': { flags: `${SELECTS} ${PRINTS} -w --watch --containers --sum --for= --types=` },
      'version explain api-resources api-versions': {
        flags: `${PRINTS} --client --short --recursive --namespaced --api-group= --verbs=`,
      },
      'cluster-info': { operands: ['unknown-use'] },
      auth: { subcommands: { 'can-i whoami': { flags: '-A --list' }, '*': 'changes-access' } },
      config: {
        subcommands: {
          'current-context get-contexts get-clusters get-users': { flags: PRINTS },
          view: {
            flags: '--minify -o=',
            when: { '--raw --flatten': 'reads-secrets' },
            check: showResources,
          },
          '*': 'changes-access',
        },
      },
      rollout: {
        subcommands: {
          'status history': { flags: '-w --watch --revision= --timeout=' },
          '*': 'controls-services',
        },
      },
      exec: { flags: '-i -t -q -c= --stdin --tty --container=', wraps: 1, launch: execInPod },
      delete: {
        does: 'deletes',
        when: { '--all -A --all-namespaces': 'drops-data' },
        words: [[/^(ns|namespaces?|pvc?|persistentvolume\w*|crds?)($|\/)/, 'drops-data']],
      },
      'apply create replace patch edit set scale autoscale expose run debug': 'controls-services',
      'label annotate taint cordon uncordon drain': 'controls-services',
      'port-forward proxy attach': 'connects',
      cp: { does: 'connects', flags: '-c= --container=', check: copyAcross },
    },
  },
  helm: {
    flags: '-n= --namespace= --kube-context= --kubeconfig=settings',
    shares: true,
    helps: true,
    subcommands: {
      // As JSON or YAML, it holds the release's values and its secrets.
      status: { flags: '--revision= --show-resources', when: { '-o= --output=': 'reads-secrets' } },
      'list ls history version': {
        flags: `-A -a -q -o= --all --all-namespaces --deployed --failed --pending --short --max=
          --filter= --output=`,
      },
      get: 'reads-secrets',
      repo: { subcommands: { 'list ls': {}, '*': 'changes-state' } },
      'template lint': 'runs-project',
      'install upgrade rollback': 'controls-services',
      'uninstall delete': 'deletes',
      push: 'publishes',
    },
  },
  'minikube kind k3d': {
    subcommands: {
      'status version': {},
      get: { words: [[/kubeconfig/, 'reads-secrets']] },
      kubeconfig: 'reads-secrets',
      delete: 'drops-data',
    },
  },
  kubeadm: { subcommands: { version: {}, reset: 'drops-data', '*': 'changes-system' } },
  etcdctl: {
    subcommands: {
      'endpoint member alarm': {
        subcommands: { 'health status list': { flags: '-w= --cluster' } },
      },
      get: 'reads-secrets',
      del: 'drops-data',
    },
  },
};
