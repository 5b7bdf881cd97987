export const POLICY_REASONS = {
  'rule-denies': 'Your rule "{pattern}" denies this.',
  'rule-asks': 'Your rule "{pattern}" asks first.',
  'restricted-mode': 'In Restricted Mode, Belay only reads the workspace.',
  'holds-mask': 'It holds the mask of a secret in place of the real value.',
  'asks-user': '{source} asks for this, and will be sent what you enter.',
  'model-asks': 'The model will be sent what you enter.',
  'form-again':
    'A reload cut this call off while its form waited, so it may have done a part of its work. It can run again with your answers.',
  'plan-mode': 'In plan mode, Belay only reads.',
  delegates: 'Starts a sub-agent, which only reads.',
  'sub-agent-reads': 'A sub-agent only reads. It shows no form, and leaves nothing running.',
  'shows-plan': 'Shows a checklist.',
  'finds-tools': 'Looks up tools.',
  'tool-reads': '{source} says that this tool only reads.',
  'reads-anywhere': 'It only reads, but {source} can send its arguments to any address.',
  'tool-may-change': 'Calls a tool of {source}, which may change something.',
  'tool-rated': 'Your settings give this tool of {source} its level.',
  fetches:
    'Contacts {host}. If you agree, Belay may fetch from it for the rest of this conversation.',
  'fetches-credentials': '{host} is where cloud machines keep their credentials.',
  powershell: 'PowerShell commands are not rated, so each one asks.',
} as const;
