/** Talking to the server about a file. Failures become errors whose message is for the user. */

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
 * Posts the form and reads the JSON lines of the reply. Resolves to the one that is no report of progress.
 * @type {(address: string, form: URLSearchParams, onProgress?: (stage: string, texts: number) => void) => Promise<any>}
 */
export async function post(address, form, onProgress) {
  const lost = () => Promise.reject(new Error(LOST));
  const response = await fetch(address, { method: "POST", body: form }).catch(lost);
  if (!response.ok || response.redirected || !response.body) throw new Error(REFUSED);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", undefined];
  for (;;) {
    const { done, value } = await reader.read().catch(lost);
    if (done) return last ?? lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((each) => JSON.parse(each))) {
      if (line.error) throw new Error(line.error);
      if (line.stage) onProgress?.(line.stage, line.texts);
      else last = line;
    }
  }
}
