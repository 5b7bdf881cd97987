// Anthropic's models on Bedrock: Signature Version 4 or an API key in, AWS's binary event stream out.
import { createHmac, hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { checkMessages } from './anthropic-rules.ts';
import { anthropic, VERSION } from './anthropic.ts';
import { demand, KEY } from './service.ts';

export const AWS = {
  AWS_REGION: 'eu-west-3',
  AWS_ACCESS_KEY_ID: 'TESTACCESSKEY',
  AWS_SECRET_ACCESS_KEY: 'test-secret',
  AWS_SESSION_TOKEN: 'test-session',
};
const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/;

const hmac = (key, text) => createHmac('sha256', key).update(text).digest();

function checkSignature({ method, url, headers, bytes }) {
  const [, id, scope, names, signature] = AUTHORIZATION.exec(headers.authorization) ?? [];
  demand(id, 'Missing Authentication Token', 403);
  const known =
    id === AWS.AWS_ACCESS_KEY_ID && headers['x-amz-security-token'] === AWS.AWS_SESSION_TOKEN;
  demand(known, 'The security token included in the request is invalid.', 403);
  const date = headers['x-amz-date'];
  const ownScope = [date.slice(0, 8), AWS.AWS_REGION, 'bedrock', 'aws4_request'];
  demand(scope === ownScope.join('/'), 'Credential should be scoped to a valid region.', 403);
  const signed = names.split(';');
  const canonical = [
    method,
    url.split('/').map(encodeURIComponent).join('/'),
    '',
    ...signed.map((name) => `${name}:${headers[name]}`),
    '',
    names,
    hash('sha256', bytes),
  ].join('\n');
  const key = ownScope.reduce(hmac, `AWS4${AWS.AWS_SECRET_ACCESS_KEY}`);
  const right = hmac(key, ['AWS4-HMAC-SHA256', date, scope, hash('sha256', canonical)].join('\n'));
  const quoted = `x-amz-security-token:${headers['x-amz-security-token']}`;
  demand(
    signed.includes('host') && signature === right.toString('hex'),
    `The request signature we calculated does not match. The Canonical String: ${quoted}\n`,
    403,
  );
}

function unsigned(value, bytes) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

const withChecksum = (bytes) => Buffer.concat([bytes, unsigned(crc32(bytes), 4)]);

function message(headers, payload) {
  const STRING = 7;
  const head = Buffer.concat(
    Object.entries(headers).flatMap(([name, value]) => [
      Buffer.of(name.length, ...Buffer.from(name), STRING),
      unsigned(value.length, 2),
      Buffer.from(value),
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const lengths = [unsigned(head.length + body.length + 16, 4), unsigned(head.length, 4)];
  return withChecksum(Buffer.concat([withChecksum(Buffer.concat(lengths)), head, body]));
}

function frame({ exception, ...event }) {
  if (exception) {
    return message({ ':message-type': 'exception', ':exception-type': exception }, event);
  }
  const bytes = Buffer.from(JSON.stringify(event)).toString('base64');
  return message({ ':message-type': 'event', ':event-type': 'chunk' }, { bytes });
}

export const bedrock = {
  ...anthropic,
  path: /^\/model\/[^/]+\/invoke-with-response-stream$/,
  contentType: 'application/vnd.amazon.eventstream',
  authorize(request) {
    const { authorization = '' } = request.headers;
    if (!authorization.startsWith('Bearer')) return checkSignature(request);
    demand(authorization === `Bearer ${KEY}`, ...bedrock.faults['wrong-key']);
  },
  check({ body: { anthropic_version: version, ...body } }, account) {
    demand([VERSION, 'bedrock-2023-05-31'].includes(version), 'anthropic_version: not valid.');
    demand(!('model' in body || 'stream' in body), 'model: Extra inputs are not permitted');
    checkMessages(body, account);
  },
  frame,
  errorBody: ({ message: text }) => ({ message: text }),
  faults: {
    'wrong-key': ['Authentication failed: Please make sure your API Key is valid.', 403],
    forbidden: ["You don't have access to the model with the specified model ID.", 403],
    'unknown-model': ['The provided model identifier is invalid.', 400],
    'bad-request': ['Malformed input request, please reformat your input and try again.', 400],
    overflow: ['Input is too long for requested model.', 400],
    'rate-limit': ['Too many tokens, please wait before trying again.', 429],
    'service-error': ['Bedrock is unable to process your request.', 503],
  },
  faultsInStream: {
    'rate-limit': { exception: 'throttlingException', message: 'Too many requests.' },
    'service-error': { exception: 'modelStreamErrorException', message: 'The model failed.' },
  },
};
