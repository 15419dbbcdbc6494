// A plain server of static files, on this machine alone. `node serve.mjs FOLDER PORT` runs it.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".mp4": "video/mp4" };

/**
 * Serves the files of one folder, under a path that ends in a slash.
 * @param {string} folder
 * @param {number} port 0 for any that is free
 * @param {string} prefix
 * @returns {Promise<{address: string, close: () => void}>}
 */
export function serve(folder, port, prefix) {
  const server = createServer((request, response) => {
    const path = (request.url ?? "").split("?")[0];
    const name = path === prefix ? "index.html" : basename(path);
    const file = [prefix, prefix + name].includes(path) ? readFile(join(folder, name)) : Promise.reject();
    file.then(
      (bytes) => response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ address: `http://127.0.0.1:${bound.port}${prefix}`, close: () => server.close() });
    });
  });
}

if (argv[1] === fileURLToPath(import.meta.url)) {
  const { address } = await serve(argv[2], Number(argv[3]), "/").catch(() => serve(argv[2], 0, "/"));
  console.log(`Ejecta is at ${address} until Ctrl+C.`);
}
