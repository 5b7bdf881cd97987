import { expect, test } from 'vitest';
import { imageUrl } from '../../../src/webview/text/images.ts';

test('only a raster type becomes an image', () => {
  const urlOf = (mimeType) => imageUrl({ mimeType, base64: 'AAAA' });
  expect(urlOf('image/png')).toBe('data:image/png;base64,AAAA');
  expect(urlOf('image/svg+xml')).toBeUndefined();
  expect(urlOf('image/png,<svg>')).toBeUndefined();
});
