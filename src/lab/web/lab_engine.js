/* The way to the lab's request handler: in a worker if the page carries the engine, and otherwise by the server. */
/* global Page */
/* exported Engine */
"use strict";

const Engine = (() => {
  /* The worker's whole script. It calls src/lab/wasm/entry.c. */
  function work() {
    const [OK, NO_SUCH_DESCRIPTOR, NOT_SUPPORTED] = [0, 8, 52];
    let [wasm, opened] = [null, null];
    const memory = () => new DataView(wasm.memory.buffer);
    const system = {
      environ_sizes_get: (...places) => places.forEach(place => memory().setUint32(place, 0, true)) || OK,
      environ_get: () => OK,
      fd_prestat_get: () => NO_SUCH_DESCRIPTOR,
      clock_time_get: (clock, precision, place) =>
        memory().setBigUint64(place, self.BigInt(Math.round(1e6 * performance.now())), true) || OK,
    };

    async function unpack(base64) {
      const packed = new Blob([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))]);
      const stream = packed.stream().pipeThrough(new self.DecompressionStream("gzip"));
      return new Uint8Array(await new Response(stream).arrayBuffer());
    }

    function copyIn(content) {
      const bytes = typeof content === "string" ? new TextEncoder().encode(`${content}\0`) : content;
      const place = wasm.malloc(bytes.length) >>> 0;
      new Uint8Array(wasm.memory.buffer).set(bytes, place);
      return place;
    }

    function call(name, texts, ...numbers) {
      const places = texts.map(copyIn);
      const status = wasm[name](...places, ...numbers);
      places.forEach(place => wasm.free(place));
      const bytes = new Uint8Array(wasm.memory.buffer, wasm.hs_wasm_text() >>> 0);
      return {ok: status === 200, text: new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)))};
    }

    async function open({module, files, name, text, most_wall_s}) {
      const wasi_snapshot_preview1 = new Proxy(system, {get: (known, key) => known[key] || (() => NOT_SUPPORTED)});
      wasm = (await self.WebAssembly.instantiate(await unpack(module), {wasi_snapshot_preview1})).instance.exports;
      wasm._initialize();
      for (const [file, base64] of Object.entries(files)) {
        const bytes = await unpack(base64);
        wasm.hs_wasm_carry(copyIn(file), copyIn(bytes), bytes.length);
      }
      return call("hs_wasm_open", [name, text], most_wall_s);
    }

    /* The first message is the engine. After a trap its memory cannot be trusted, so it is opened afresh. */
    self.onmessage = ({data: engine}) => {
      self.onmessage = ({data: request, ports: [port]}) => {
        opened = opened || open(engine);
        opened
          .then(opening => (opening.ok ? call("hs_wasm_answer", request) : opening))
          .catch(error => {
            opened = null;
            return {ok: false, text: `The engine could not run in this browser: ${error.message}`};
          })
          .then(answer => port.postMessage(answer));
      };
    };
  }

  function inWorker(engine) {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${work})()`], {type: "text/javascript"})));
    const broken = new Promise(resolve => {
      worker.onerror = () => resolve({ok: false, text: "This browser would not start the engine."});
    });
    worker.postMessage(engine);
    return (path, body) =>
      new Promise(resolve => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = ({data}) => resolve(data);
        worker.postMessage([path, body], [port2]);
        broken.then(resolve);
      });
  }

  const byServer = (path, body) =>
    fetch(path, {method: "POST", body}).then(
      async reply => ({ok: reply.ok, text: await reply.text()}),
      () => ({ok: false, text: "The lab has closed. Start it again with “heatsoak lab”."}),
    );

  const send = Page.data.engine ? inWorker(Page.data.engine) : byServer;

  /* Gives the answer's text, or throws the refusal. */
  async function post(path, edits) {
    const {ok, text} = await send(path, JSON.stringify(edits));
    if (!ok) {
      throw new Error(text);
    }
    return text;
  }

  return {post};
})();
