// What a company puts between its people and a model: a proxy, and a CA of its own.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A certificate for 127.0.0.1 that is its own CA, as the paths of two files in `folder`. */
export function makeCertificate(folder) {
  const [key, cert] = ['key.pem', 'ca.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Company';
  const rest = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert];
  execFileSync('openssl', [...request.split(' '), ...rest], { stdio: 'pipe' });
  return { key, cert };
}

/**
 * Takes every request to the scripted model, whatever host it names, until the test ends. With a
 * certificate it speaks HTTPS.
 */
export async function startGateway(model, certificate) {
  const urls = [];
  function forward(incoming, response) {
    urls.push(incoming.url);
    const target = new URL(new URL(incoming.url, model.url).pathname, model.url);
    const { method, headers } = incoming;
    const onward = http.request(target, { method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(onward);
  }
  const server = certificate
    ? https.createServer({
        key: readFileSync(certificate.key),
        cert: readFileSync(certificate.cert),
      })
    : http.createServer();
  await once(server.on('request', forward).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { urls, url: `${certificate ? 'https' : 'http'}://127.0.0.1:${server.address().port}` };
}
