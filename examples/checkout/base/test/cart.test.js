import assert from "node:assert/strict";
import test from "node:test";
import { cartTotal } from "../src/cart.js";

test("a small order pays the list price", () => {
  const lines = [
    { cents: 200, quantity: 9 },
    { cents: 1250, quantity: 1 },
  ];
  assert.equal(cartTotal(lines), 3050);
});

test("ten of a product are 5% off", () => {
  assert.equal(cartTotal([{ cents: 200, quantity: 10 }]), 1900);
});

test("a large order costs less than the list price", () => {
  assert.ok(cartTotal([{ cents: 200, quantity: 50 }]) < 200 * 50);
});
