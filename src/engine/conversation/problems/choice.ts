export const CHOICE_PROBLEMS = {
  'no-url': ['The provider {provider} needs a "baseUrl".', 'setup'],
  'other-service': [
    'The settings have changed since {model} was picked, and would send this conversation to {service}. Nothing was sent. Pick a model again.',
    'model',
  ],
  'lapsed-service': [
    "This project's settings have changed since you trusted them, so its model service is not in use. Nothing was sent. Trust them again, or pick a model of your own.",
    'trust',
  ],
  'no-price': [
    'The cost budget cannot count {model}, which has no price. Set its "price", or a budget in tokens.',
    undefined,
  ],
  'no-usage': ['The budget cannot count {model}, as its service reports no tokens.', undefined],
  'editor-only': ["{model} is one of VS Code's models, which work only inside VS Code.", 'model'],
  'editor-no-model': [
    'VS Code offers no model named {model}. Its extension may be off, or need you to sign in.',
    'model',
  ],
  'editor-consent': [
    'Belay has not been allowed to use {model}. Try again and allow it, or see Manage Language Model Access in the Accounts menu.',
    'retry',
  ],
  'editor-blocked': [
    "Belay's requests to {model} are blocked for now. Wait, or pick another model.",
    'model',
  ],
  'editor-quota': ['Your quota for {model} is used up.', 'model'],
  'editor-failed': ['{model} did not answer through VS Code.', 'retry'],
} as const;
