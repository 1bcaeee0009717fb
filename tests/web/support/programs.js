// Runs the real programs.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { eventually, PATIENCE_MS } from "./waiting.js";

export const MODELS = fileURLToPath(new URL("../models", import.meta.url));
export const ANY_PORT = "127.0.0.1:0";

// The user's own settings, such as THRONG_SERVER, must not reach the programs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^THRONG_(?!DEVICE$)/.test(key)),
);

/** Returns the output of a run that must succeed. */
export async function run(program, ...words) {
  const options = { env, timeout: PATIENCE_MS };
  return (await promisify(execFile)(program, words.map(String), options)).stdout;
}

/** A program in the background. */
export class Running {
  output = "";

  constructor(program, words) {
    this.child = spawn(program, words, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.ended = once(this.child, "exit");
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on("data", (text) => (this.output += text));
    }
  }

  /** Waits until it has printed that, and returns the pattern's first group. */
  prints(pattern) {
    return eventually(() => pattern.exec(this.output)?.[1] ?? assert.fail(this.output));
  }

  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.ended;
  }
}

/** It offers the models in tests/web/models too. */
export class Server {
  address = ANY_PORT;

  constructor(options) {
    this.options = ["--models", MODELS, "--http-listen", ANY_PORT, ...options];
  }

  /** After a stop, it comes back at the same address. */
  async start() {
    const words = ["--listen", this.address, ...this.options];
    this.running = new Running(process.env.THRONG_SERVER_PROGRAM, words);
    this.address = await this.running.prints(/^listening on (\S+)\n/m);
    this.monitoring = await this.running.prints(/ http=(\S+)\n/);
  }

  stop(signal) {
    return this.running.stop(signal);
  }

  throng(...words) {
    return run(process.env.THRONG_PROGRAM, "--server", this.address, ...words);
  }

  async json(...words) {
    return JSON.parse(await this.throng(...words, "--json"));
  }

  async names() {
    return (await this.json("list")).map(({ name }) => name).sort();
  }

  /** The position of each agent. */
  async positions(name) {
    const table = await this.throng("agents", name, "-");
    const [header, ...rows] = table.trim().split("\n");
    const isAxis = header.split(",").map((column) => ["x", "y", "z"].includes(column));
    return rows.map((row) => row.split(",").flatMap((cell, at) => (isAxis[at] ? +cell : [])));
  }

  async metric(name) {
    const text = await (await fetch(`http://${this.monitoring}/metrics`)).text();
    return Number(new RegExp(`^throng_${name} (.+)$`, "m").exec(text)[1]);
  }
}

/** `throng web`. */
export class Gateway {
  address = ANY_PORT;

  /** After a stop, it comes back at the same address. */
  async start(server, ...options) {
    const words = ["web", server.address, "--listen", this.address, "--json", ...options];
    this.running = new Running(process.env.THRONG_PROGRAM, words);
    const { url, address } = JSON.parse(await this.running.prints(/^(\{.*\})\n/m));
    Object.assign(this, { url, address });
  }

  stop() {
    return this.running.stop();
  }
}
