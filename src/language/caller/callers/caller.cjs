// @ts-check
// Calls a student's functions. `wire.rs` has the format of the two files.
"use strict";

const { readFileSync, openSync, writeFileSync } = require("fs");
const path = process.argv[2];
const leave = process.exit.bind(process);
const DEEPEST = 50;

const words = readFileSync("minos.calls", "ascii").split(/\s+/).values();
const next = () => String(words.next().value);

/** @returns {any} */
function read() {
  const word = next();
  const [letter, rest] = [word[0], word.slice(1)];
  if (letter === "l" || letter === "t") return Array.from({ length: Number(rest) }, read);
  if (letter === "m") return Object.fromEntries(Array.from({ length: Number(rest) }, () => [read(), read()]));
  if (letter === "s") return Buffer.from(rest, "hex").toString();
  if (letter === "h" || (letter === "j" && !Number.isSafeInteger(Number(rest)))) return BigInt(rest);
  return letter === "n" ? null : letter === "b" ? rest === "1" : Number(rest);
}

/** @param {any} value @param {string[]} line @param {number} depth */
function encode(value, line, depth) {
  const hex = (/** @type {string} */ text) => Buffer.from(text).toString("hex");
  if (value === null || value === undefined) line.push("n");
  else if (typeof value === "boolean") line.push(value ? "b1" : "b0");
  else if (typeof value === "bigint" || Number.isInteger(value)) line.push(`i${BigInt(value)}`);
  else if (typeof value === "number") line.push(`f${value}`);
  else if (typeof value === "string") line.push(`s${hex(value)}`);
  else if (typeof value !== "object" || depth > DEEPEST) line.push(`o${hex(`<${typeof value}>`)}`);
  else {
    const isList = Symbol.iterator in value && !(value instanceof Map);
    const items = isList || value instanceof Map ? Array.from(value) : Object.entries(value);
    line.push((isList ? "l" : "m") + items.length);
    for (const item of isList ? items : items.flat()) encode(item, line, depth + 1);
  }
}

/** What the student's file calls `name`; Minos has put `minosScope` at its top. @param {string} name */
function look(name) {
  try {
    return /** @type {any} */ (globalThis).minosScope(name);
  } catch {
    return undefined;
  }
}

/** @param {string} name @param {any} exported @returns {Function | null | undefined} Null if the file does not even have the name. */
function find(name, exported) {
  const key = (/** @type {string} */ word) => word.replaceAll("_", "").toLowerCase();
  const source = readFileSync(path, "utf8");
  const spellings = [...new Set(source.match(/[\w$]+/g))].filter((word) => key(word) === key(name));
  spellings.sort((one, other) => Number(one[0] === "_") - Number(other[0] === "_"));
  const isClass = (/** @type {any} */ it) => /^class\b/.test(String(it));
  const owners = Array.from(source.matchAll(/\b(?:class|const|let|var|function)\s+([\w$]+)/g), (it) => it[1]);
  for (const word of spellings) {
    if (typeof look(word) === "function" && !isClass(look(word))) return look(word);
    for (const owner of [exported, exported?.default, ...owners.map(look)]) {
      if (typeof owner?.prototype?.[word] === "function") return owner.prototype[word].bind(new owner());
      if (owner && Object.hasOwn(owner, word) && typeof owner[word] === "function") return owner[word].bind(owner);
    }
  }
  return spellings.length > 0 ? [exported, exported?.default].find((it) => typeof it === "function" && !isClass(it)) : null;
}

async function main() {
  const results = openSync("minos.results", "w");
  let exported, failure;
  // Trial code that fails or exits does not take the functions with it.
  process.exit = () => {
    throw new Error("process.exit was called");
  };
  try {
    exported = path.endsWith(".mjs") ? await import(require("url").pathToFileURL(path).href) : require(path);
  } catch (error) {
    failure = error;
    console.error(`the rest of the file was passed over: ${String(error).split("\n")[0]}`);
  }
  process.exit = leave;
  for (let left = Number(next()); left > 0; left--) {
    const [, name] = [next(), next(), next()];
    const [found, given] = [find(name, exported), read()];
    if (found === undefined && failure) throw failure;
    const line = found ? [] : ["!"];
    const value = found?.(...given);
    if (found) encode(value instanceof Promise ? await value : value, line, 0);
    writeFileSync(results, `${line.join(" ")}\n`);
  }
  leave(0);
}

main().catch((error) => {
  console.error(error instanceof Error ? error.stack : `Error: ${error}`);
  leave(1);
});
