// The command lines of clouds and code hosts. They ask the service that the user has logged in to.
import { VERBS } from '../guesses.ts';
import { sendsDelete } from '../programs/http.ts';
import type { Rule, Rules } from '../rule.ts';

const GITHUB_QUERY: Rule = {
  // Each subcommand gives these letters a meaning of its own, so their values count as operands.
  flags: `-L= -s -A -a -l -b -B -S -c -R= --repo= --required --limit= --state= --author= --assignee=
    --label= --base= --head= --branch= --search= --status= --workflow= --job= --json= --comments
    --log --log-failed --name-only`,
  // Another host, as in `https://host`, `host/owner/repository` or `git@host:`.
  words: [[/\/.*\/|^[^@]*@.*:/s, 'connects']],
  check(call) {
    const isOnOwnHost = call
      .values('-R --repo')
      .every(({ text }) => /^[\w-]+\/[\w.-]+$/.test(text));
    if (!isOnOwnHost) call.does('connects');
  },
};

const AWS_QUERY: Rule = {
  flags: `--query= --filters= --instance-ids= --group-ids= --max-items= --recursive --human-readable
    --summarize`,
  // Any value can be read from a file, and is then sent.
  check: (call) => call.mentions(/:\/\//) && call.does('connects'),
};

const QUERY: Rule = {
  // To `az`, a value that begins with `@` is a file to send.
  check: (call) => call.mentions(/(^|=|^-\w)@/) && call.does('connects'),
  flags: '--format= --filter= --project= --zone= --region= -o= --output= --query= -g= -n=',
};

/** `gcloud` and `az` name a group of things, then a verb. */
function groups(names: string): Rule {
  return {
    subcommands: {
      'list describe show': QUERY,
      ...(names && { [names]: groups('') }),
    },
  };
}

export const CLOUDS: Rules = {
  gh: {
    helps: true,
    subcommands: {
      'pr issue run repo release workflow': {
        subcommands: {
          'list view status diff checks': GITHUB_QUERY,
          'create merge comment edit close review upload': 'publishes',
          delete: 'deletes',
        },
      },
      auth: {
        does: 'reads-secrets',
        subcommands: { status: { when: { '-t --show-token': 'reads-secrets' } } },
      },
      secret: 'changes-access',
      api: { does: 'connects', flags: '-X= --method=', check: sendsDelete },
    },
  },
  aws: {
    flags: '--profile= --region= --output= --no-cli-pager',
    shares: true,
    subcommands: {
      sts: { does: 'reads-secrets', subcommands: { 'get-caller-identity': {} } },
      s3: {
        subcommands: {
          ls: { flags: '--recursive --human-readable --summarize' },
          rm: 'deletes',
          rb: 'drops-data',
          '*': 'publishes',
        },
      },
      ec2: {
        subcommands: {
          'describe-instances describe-instance-status describe-volumes describe-security-groups':
            AWS_QUERY,
          'describe-vpcs describe-subnets describe-route-tables describe-regions': AWS_QUERY,
          'terminate-instances delete-volume': 'drops-data',
          '*': 'controls-services',
        },
      },
      'configure secretsmanager ssm kms iam ecr': 'reads-secrets',
      '*': {
        does: 'connects',
        words: VERBS,
        named: 1,
      },
    },
  },
  'gcloud az': {
    subcommands: {
      'compute projects config account group vm aks': groups('instances disks'),
      // A cluster's description holds its client key.
      container: {
        subcommands: { clusters: { subcommands: { list: QUERY, describe: 'reads-secrets' } } },
      },
      'auth secrets keyvault': 'reads-secrets',
      '*': { does: 'connects', words: VERBS },
    },
  },
  'aliyun tccli ossutil gsutil doctl glab heroku vercel netlify flyctl wrangler rclone': {
    does: 'connects',
    words: [...VERBS, [/^(Delete|Terminate)[A-Z]/, 'deletes'], [/^(deploy|publish)$/, 'publishes']],
  },
  'terraform tofu terragrunt pulumi': {
    flags: '-chdir=',
    subcommands: {
      version: {},
      'init validate plan preview fmt': 'runs-project',
      'output show state console': 'reads-secrets',
      'apply up import taint': { does: 'controls-services', when: { '-destroy': 'drops-data' } },
      destroy: 'drops-data',
    },
  },
  'ansible ansible-playbook salt': 'controls-services',
};
