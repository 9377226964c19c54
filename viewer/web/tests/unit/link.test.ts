import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { type Link, readLink, readToken, writeLink } from "../../src/session/link";

const PAGE = new URL("https://example.org:8443/team/rigs/?rig=old#token=old");

test("a link keeps the prefix, odd names and the camera, and has a token only if given one", () => {
  const camera = { eye: new Vector3(1.5, -2, 3e-7), target: new Vector3() };
  const link: Link = { rig: "a&b #1", select: "left/hand,é", camera, bare: true, theme: "dark" };
  const address = new URL(writeLink(PAGE, link));
  assert.equal(address.origin + address.pathname, "https://example.org:8443/team/rigs/");
  assert.deepEqual(readLink(address), link);
  assert.equal(address.hash, "");
  assert.equal(readToken(new URL(writeLink(PAGE, link, "a+b=c"))), "a+b=c");
});

test("a camera that makes no sense is left out", () => {
  for (const query of [
    "eye=1,2&target=0,0,0",
    "eye=1,2,x&target=0,0,0",
    "eye=1,2,3&target=1,2,3",
    "eye=1,2,3",
  ]) {
    assert.equal(readLink(new URL(`?${query}`, PAGE)).camera, undefined, query);
  }
});
