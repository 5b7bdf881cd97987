// Inputs as people have them: with Chinese, CRLF and now and then a long line.

export const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** `make` gives the name and the text of each. */
export const filesOf = (count, make) => Object.fromEntries(many(count, make));

export const sourceLine = (n) => `export const total${n} = sumOf(orders[${n}]); // 第 ${n} 笔订单`;

export function source(lines) {
  const table = (n) => `const table${n} = [${many(300, (at) => at * n).join(', ')}];`;
  return many(lines, (n) => `${n % 500 === 499 ? table(n) : sourceLine(n)}\r\n`).join('');
}

export function log(lines) {
  const request = (n) => `INFO GET /api/orders/${n * 7919} 200 ${n % 300}ms 用户 ${n % 97} 已下单`;
  const dump = (n) => `DEBUG ${JSON.stringify(many(100, (id) => ({ id, order: n })))}`;
  const time = (n) => new Date(1.8e12 + n * 137).toISOString();
  return many(lines, (n) => `${time(n)} ${n % 200 === 199 ? dump(n) : request(n)}\r\n`).join('');
}

export function prose(characters) {
  const paragraph = (n) =>
    `## 第 ${n} 步\n\n订单服务先校验库存，再调用 \`charge(${n})\`。It retries **twice**, then gives up.\n\n` +
    `\`\`\`ts\n${sourceLine(n)}\n\`\`\`\n\n`;
  return many(Math.ceil(characters / 100), paragraph)
    .join('')
    .slice(0, characters);
}
