/** Talking to the server about a file. Failures become errors whose message is for the user. */

/** @typedef {(stage: string, texts: number) => void} OnProgress */

const LOST = "The connection to the server was lost. Try again.";
const REFUSED = "The server refused that. Reload the page: you may have been signed out.";

/**
 * Resolves to the upload's address. Only XMLHttpRequest reports progress on the way up.
 * @type {(address: string, file: File, onProgress: (share: number) => void) => Promise<string>}
 */
export function put(address, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${address}?${new URLSearchParams({ name: file.name })}`);
    request.responseType = "json";
    request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(total ? loaded / total : 1));
    request.addEventListener("error", () => reject(new Error(LOST)));
    request.addEventListener("load", () => {
      if (request.status === 201) resolve(request.response.address);
      else reject(new Error(request.status === 413 ? "The file is too large for this server." : REFUSED));
    });
    request.send(file);
  });
}

/**
 * Previews or imports an upload. If it waits on another machine, or has expired, the file goes with the request.
 * @type {(upload: string, step: string, file: File, form: URLSearchParams, onProgress?: OnProgress) => Promise<any>}
 */
export async function read(upload, step, file, form, onProgress) {
  const reply = await call(`${upload}/${step}`, { method: "POST", body: form }, onProgress);
  if (!reply.missing) return reply;
  const query = new URLSearchParams([...form, ["name", file.name]]);
  return call(`${upload.replace(/[^/]+$/, step)}?${query}`, { method: "PUT", body: file }, onProgress);
}

/**
 * Reads the JSON lines of the reply. Resolves to the one that is no report of progress.
 * @type {(address: string, request: RequestInit, onProgress?: OnProgress) => Promise<any>}
 */
async function call(address, request, onProgress) {
  const lost = () => Promise.reject(new Error(LOST));
  const response = await fetch(address, request).catch(lost);
  if (!response.ok || response.redirected || !response.body) throw new Error(REFUSED);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", undefined];
  for (;;) {
    const { done, value } = await reader.read().catch(lost);
    if (done) return last ?? lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((each) => JSON.parse(each))) {
      if (line.error && !line.missing) throw new Error(line.error);
      if (line.stage) onProgress?.(line.stage, line.texts);
      else last = line;
    }
  }
}
