export const POLICY_REASONS = {
  'rule-denies': 'Your rule "{pattern}" denies this.',
  'rule-asks': 'Your rule "{pattern}" asks first.',
  'restricted-mode': 'In Restricted Mode, Belay only reads the workspace.',
  'holds-mask': 'It holds the mask of a secret in place of the real value.',
  powershell: 'PowerShell commands are not rated, so each one asks.',
} as const;
