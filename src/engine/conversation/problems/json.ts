export const JSON_PROBLEMS = {
  'json-outside': [
    'The setting json.allow confines JSON mode to {globs}, and {file} is not there.',
    'settings',
  ],
  'json-refused': ['JSON mode cannot work on {file}.', undefined],
  'json-broken': ['{file} is not valid JSON at line {line}. Mend that first.', undefined],
  'json-no-node': ['{node} is no longer in {file}. Select it again.', undefined],
  'json-duplicate': [
    'The way to {node} in {file} leads through a key that is there twice.',
    undefined,
  ],
  'json-too-large': [
    'JSON mode takes nodes of up to {limit} characters. Select a smaller one.',
    undefined,
  ],
  'json-no-schema': [
    'The schema {schema} could not be used, so the result is not checked against it.',
    undefined,
  ],
  'json-unchecked': [
    '{file} could not be checked against its schema. Nothing was changed.',
    undefined,
  ],
  'json-invalid': [
    '{model} gave no valid replacement for {node}, even when told why. Nothing was changed.',
    'retry',
  ],
  'json-unchanged': ['{model} left {node} as it is.', undefined],
  'json-not-applied': ['The replacement was not applied.', 'retry'],
} as const;
