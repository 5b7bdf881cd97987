import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.js';

test('takes off the discount', () => {
  assert.equal(total([{ price: 2000, quantity: 1 }], 25), 1500);
});

test('charges for every piece', () => {
  assert.equal(total([{ price: 450, quantity: 3 }]), 1350);
});
