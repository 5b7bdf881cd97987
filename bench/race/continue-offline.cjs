// Loaded ahead of Continue, whose check for a new version no setting turns off.
const realFetch = globalThis.fetch;

globalThis.fetch = (url, options) => {
  if (String(url).includes('/cn/info')) return Promise.reject(new Error('The race is offline.'));
  return realFetch(url, options);
};
