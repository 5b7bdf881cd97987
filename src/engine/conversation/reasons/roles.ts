export const ROLE_REASONS = {
  'role-level': 'Its level is {level}, and your role allows at most {highest}.',
  'role-host': 'Your role does not include the host {host}.',
} as const;
