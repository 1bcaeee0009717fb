// A real server with a token, and a real JupyterLab on loopback that keeps to a folder of its own.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only ends a test that hangs; nothing is expected to come near it. */
export const PATIENCE_MS = 120_000;

const { THRONG_PYTHON, THRONG_SERVER_PROGRAM } = process.env;
const THRONG_PROGRAM = process.env.THRONG_PROGRAM ?? join(dirname(THRONG_SERVER_PROGRAM), "throng");

/** Returns the condition's first true value. */
export async function until(condition) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`this never came true: ${condition}`);
}

function notebookOf(sources) {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: "python3", display_name: "Python 3" } },
    cells: sources.map((source, id) => ({ ...cell, id: `cell-${id}`, source })),
  };
}

export class Jupyter {
  folder = mkdtempSync(join(tmpdir(), "throng-notebook-"));
  serverToken = randomUUID();
  #processes = [];

  async start(sources) {
    writeFileSync(join(this.folder, "test.ipynb"), JSON.stringify(notebookOf(sources)));
    this.environment = {
      ...process.env,
      PATH: `${dirname(THRONG_PYTHON)}:${process.env.PATH}`,
      THRONG_SERVER: await this.#startServer(),
      THRONG_TOKEN: this.serverToken,
      JUPYTER_TOKEN: randomUUID(),
    };
    for (const name of ["CONFIG", "DATA", "RUNTIME"]) {
      this.environment[`JUPYTER_${name}_DIR`] = join(this.folder, `.${name}`);
    }
    this.environment.IPYTHONDIR = join(this.folder, ".ipython");
    this.url = await this.#startLab();
  }

  async stop() {
    for (const child of this.#processes.reverse()) {
      if (child.kill()) await once(child, "exit");
    }
    rmSync(this.folder, { recursive: true });
  }

  throng(...command) {
    const options = { env: this.environment };
    return JSON.parse(execFileSync(THRONG_PROGRAM, [...command, "--json"], options));
  }

  python(...command) {
    const options = { env: this.environment, cwd: this.folder, encoding: "utf8", stdio: "pipe" };
    return execFileSync(THRONG_PYTHON, command, options);
  }

  /** One of the server's metrics. */
  async count(name) {
    const metrics = await (await fetch(this.metricsUrl)).text();
    return Number(metrics.match(new RegExp(`^throng_${name} (.*)`, "m"))[1]);
  }

  async stopKernels() {
    const headers = { authorization: `token ${this.environment.JUPYTER_TOKEN}` };
    const sessions = new URL("/api/sessions", this.url);
    for (const { id } of await (await fetch(sessions, { headers })).json()) {
      await fetch(`${sessions}/${id}`, { method: "DELETE", headers });
    }
  }

  #launch(program, options, environment) {
    const child = spawn(program, options, { cwd: this.folder, env: environment });
    child.output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (child.output += text));
    }
    this.#processes.push(child);
    return child;
  }

  async #startServer() {
    writeFileSync(join(this.folder, ".tokens"), this.serverToken, { mode: 0o600 });
    const options = ["--listen=127.0.0.1:0", "--http-listen=127.0.0.1:0", "--token-file=.tokens"];
    const server = this.#launch(THRONG_SERVER_PROGRAM, options, process.env);
    const said = async (pattern) => (await until(() => server.output.match(pattern)))[1];
    this.metricsUrl = `http://${await said(/ http=(\S+)\s/)}/metrics`;
    return said(/^listening on (.*)\n/m);
  }

  async #startLab() {
    const { JUPYTER_CONFIG_DIR, JUPYTER_RUNTIME_DIR, JUPYTER_TOKEN } = this.environment;
    const settings = join(JUPYTER_CONFIG_DIR, "lab/user-settings/@jupyterlab/apputils-extension");
    mkdirSync(settings, { recursive: true });
    mkdirSync(JUPYTER_RUNTIME_DIR);
    writeFileSync(
      join(settings, "notification.jupyterlab-settings"),
      JSON.stringify({ fetchNews: "false", checkForUpdates: false }),
    );
    const options = [
      ...["-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"],
      "--LabApp.news_url=None",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
      "--LabApp.extension_manager=readonly",
    ];
    const lab = this.#launch(THRONG_PYTHON, options, this.environment);
    await until(() => {
      if (lab.exitCode !== null) throw new Error(lab.output);
      return lab.output.includes("is running at");
    });
    const file = readdirSync(JUPYTER_RUNTIME_DIR).find((name) => /^jpserver-.*json$/.test(name));
    const { port } = JSON.parse(readFileSync(join(JUPYTER_RUNTIME_DIR, file)));
    return `http://127.0.0.1:${port}/lab/tree/test.ipynb?token=${JUPYTER_TOKEN}`;
  }
}
