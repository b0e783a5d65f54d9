import { createHash, generateKeyPairSync } from "node:crypto";

/** Letters and digits that look generated. Secrets are made here, so that no file holds one. */
export const noise = (length, seed = "") =>
  createHash("shake256", { outputLength: 300 })
    .update(`${length}${seed}`)
    .digest("base64")
    .replace(/\W/g, "")
    .slice(0, length);
export const token = `ghp_${noise(36)}`;
export const password = noise(24);
export const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});
export const keyLines = pem.split("\n").slice(1, -2);
