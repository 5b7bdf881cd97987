import { describe, expect, test } from 'vitest';
import { contract } from '../../rigs/services/contract.ts';
import { serve, SERVICES } from '../../rigs/services/services.ts';

describe.each(Object.entries(SERVICES))('%s', (provider, { lacks }) => {
  test.each(contract(lacks))('%s', async (_, check) => {
    const service = await serve(provider);
    await check(await service.open({ reasoning: 'on' }), service);
    expect(service.refusals).toEqual([]);
  });
});
