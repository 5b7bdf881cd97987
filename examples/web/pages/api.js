// The whole client: requests, and a stream that resumes.
const BASE = '/api';
const RETRY_MS = 1000;

async function request(method, path, { body, headers, signal } = {}) {
  // A real app has the token from its own sign-in. Behind a proxy, there is none.
  const token = sessionStorage.getItem('token');
  const response = await fetch(BASE + path, {
    method,
    signal,
    body: body && JSON.stringify(body),
    headers: {
      ...headers,
      ...(body && { 'Content-Type': 'application/json' }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error?.message ?? response.statusText), {
    status: response.status,
  });
}

export async function call(method, path, body) {
  const response = await request(method, path, { body });
  return response.headers.get('Content-Type')?.includes('json') ? response.json() : response.text();
}

/** `EventSource` cannot send a token, so the stream is read by hand. */
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (rest + read.value).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks.filter((each) => !each.startsWith(':'))) {
      const [id, event, data] = block.split('\n').map((line) => line.replace(/^\w+: /, ''));
      yield { id, event, data: JSON.parse(data) };
    }
  }
}

/** Goes on from the last event whenever the connection drops, until `signal` aborts. */
export async function follow(path, lastEventId, signal, { onEvent, onConnection }) {
  while (!signal.aborted) {
    try {
      const headers = { 'Last-Event-ID': lastEventId };
      const response = await request('GET', `${path}/events`, { headers, signal });
      onConnection(true);
      for await (const event of eventsOf(response)) {
        lastEventId = event.id;
        onEvent(event);
      }
    } catch (error) {
      if (error.status < 500 && error.status !== 429) throw error;
    }
    if (!signal.aborted) onConnection(false);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
