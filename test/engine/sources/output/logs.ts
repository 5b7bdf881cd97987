// Generated logs in several formats, each with ways to word one line that a summary must show.
let seed = 1;
const below = (limit) => Math.floor(((seed = (seed * 48_271) % 0x7fffffff) / 0x7fffffff) * limit);
const pick = (choices) => choices[below(choices.length)];
const drawn = (alphabet, length) => Array.from({ length }, () => pick(alphabet)).join('');
const hex = (length) => drawn('0123456789abcdef', length);
const letters = () => drawn('abcdefghijklmnopqrstuvwxyz', 4 + below(6));
const address = () => `10.${below(256)}.${below(256)}.${below(256)}`;
const iso = (index) => new Date(1_767_600_000_000 + index * 370).toISOString();

const NAMES = Array.from({ length: 800 }, letters);
/** Common ones come far more often than the rest, as in prose. */
const word = () => NAMES[below(1 + below(NAMES.length))];
const MESSAGES = Array.from({ length: 300 }, () => Array.from({ length: 4 }, word).join(' '));

const JAVA_TRACE = `java.net.SocketTimeoutException: Read timed out
\tat java.base/java.net.SocketInputStream.read(SocketInputStream.java:168)
\tat com.shop.Stock.fetch(Stock.java:41)
\t... 12 more`;

/** `line` makes a line around a message. Each of `rare` holds the word "ledger" or "账本". */
export const FORMATS = {
  'an application, a third of it errors': {
    line: (index, text) => `${iso(index)} [worker-${below(8)}] ${text}`,
    usual: () =>
      pick([
        `INFO user ${pick(NAMES)} signed in from ${address()}`,
        `INFO request ${hex(8)}-${hex(4)}-${hex(12)} took ${below(900)}ms`,
        `ERROR ${pick(MESSAGES)} for order ${below(1e6)}`,
      ]),
    rare: ['ERROR ledger write was lost', 'INFO switched the ledger to read-only mode'],
  },
  'JSON lines': {
    line: (index, text) => {
      const [level, msg] = text.split('|');
      const fields = { trace: hex(32), span: hex(16), service: 'checkout', region: 'eu-west' };
      const agent = 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)';
      return JSON.stringify({ time: iso(index), level, ...fields, agent, user: letters(), msg });
    },
    usual: () => `${pick(['info', 'info', 'error'])}|${pick(MESSAGES)}`,
    rare: ['error|ledger checksum mismatch', 'info|ledger replica fell behind'],
  },
  'web requests': {
    line: (index, text) =>
      `${address()} - - [05/Jan/2026:${iso(index).slice(11, 19)} +0000] ${text} ${below(9000)} "-" "curl/8.5"`,
    usual: () =>
      `"GET /${word()}/${letters()}?q=${letters()} HTTP/1.1" ${pick([200, 200, 404, 502])}`,
    rare: ['"GET /ledger HTTP/1.1" 500'],
  },
  'sign-in attempts': {
    line: (index, text) =>
      `Jan  5 ${iso(index).slice(11, 19)} web-1 sshd[${below(60_000)}]: ${text}`,
    usual: () =>
      pick([
        `Failed password for invalid user ${letters()} from ${address()} port ${below(65_536)} ssh2`,
        `Connection closed by ${address()} port ${below(65_536)} [preauth]`,
      ]),
    rare: ['Accepted password for ledger from 10.9.9.9 port 4022 ssh2'],
  },
  'Java with traces': {
    line: (index, text) => `${iso(index)} ${text}`,
    usual: () =>
      pick([`INFO c.s.Cart - ${pick(MESSAGES)}`, `WARN c.s.Stock - retry\n${JAVA_TRACE}`]),
    rare: [
      `WARN c.s.Stock - retry\n${JAVA_TRACE}\nCaused by: java.io.IOException: ledger is locked`,
    ],
  },
  Chinese: {
    line: (index, text) => `${iso(index).slice(0, 19).replace('T', ' ')} ${text}`,
    usual: () =>
      pick([
        `信息 用户${drawn('张王李赵刘陈杨黄周吴', 1)}${drawn('伟芳娜敏静丽强磊军洋勇艳杰娟涛明超', 2)}登录成功`,
        `错误 订单${below(1e6)}支付失败，余额不足`,
      ]),
    rare: ['错误 账本写入失败，磁盘已满', '信息 账本已切换为只读'],
  },
  'no two lines alike': {
    line: (index, text) => `${iso(index)} ${text}`,
    usual: () =>
      `${pick(['INFO', 'ERROR'])} ${Array.from({ length: 5 + below(8) }, word).join(' ')}`,
    rare: ['ERROR ledger write was lost', 'INFO switched the ledger to read-only mode'],
  },
  'one line': {
    separator: ',',
    line: (index, text) => `{"id":${index},"owner":"${pick(NAMES)}","state":"${text}"}`,
    usual: () => pick(['paid', 'sent', 'open']),
    rare: ['ledger checksum mismatch'],
  },
};

/** About `bytes` of log, with the rare message a third of the way in. */
export function generateLog({ line, usual, separator = '\n' }, rare, bytes) {
  seed = bytes + rare.length;
  const lines = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(lines.at(-1)) + 1) {
    lines.push(line(lines.length, usual()));
  }
  const at = Math.floor(lines.length / 3);
  return lines.with(at, line(at, rare)).join(separator);
}
