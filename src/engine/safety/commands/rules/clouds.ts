// The command lines of clouds and code hosts. They ask the service that the user has logged in to.
import type { Rule, Rules } from '../rule.ts';

const GITHUB_QUERY: Rule = {
  flags: `-L= -s= -A= -a= -l= -b= -B= -S= -c --limit= --state= --author= --assignee= --label= --base=
    --head= --branch= --search= --status= --workflow= --job= --json= --comments --log --log-failed
    --name-only`,
  words: [[/:\/\/|\/.*\//, 'connects']],
};

const AWS_QUERY: Rule = {
  flags: `--query= --filters= --instance-ids= --group-ids= --max-items= --recursive --human-readable
    --summarize`,
  // Any value can be read from a file, and is then sent.
  check: (call) => call.mentions(/:\/\//) && call.does('connects'),
};

/** `gcloud` and `az` name a group of things, then a verb. */
function groups(names: string): Rule {
  const query = {
    flags: '--format= --filter= --project= --zone= --region= -o= --output= --query= -g= -n=',
  };
  return {
    subcommands: {
      'list describe show': query,
      delete: 'deletes',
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
      api: 'connects',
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
          'terminate-instances delete-volume': 'drops-data',
          '*': 'controls-services',
        },
      },
      'configure secretsmanager ssm kms iam ecr': 'reads-secrets',
      '*': {
        does: 'connects',
        words: [[/^(delete|terminate|destroy|purge)-/, 'deletes']],
        named: 1,
      },
    },
  },
  'gcloud az': {
    subcommands: {
      'compute container projects config account group vm aks': groups('instances clusters disks'),
      'auth secrets keyvault': 'reads-secrets',
      '*': { does: 'connects', words: [[/^delete$/, 'deletes']] },
    },
  },
  'aliyun tccli ossutil gsutil doctl glab heroku vercel netlify flyctl wrangler rclone': {
    does: 'connects',
    words: [
      [/^(delete|destroy|purge|rm$)/i, 'deletes'],
      [/^(deploy|publish)$/, 'publishes'],
    ],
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
