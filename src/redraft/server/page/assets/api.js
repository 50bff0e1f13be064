// Talking to the server. Everything goes through `fetch`, since only that can carry a token.

import { h, withdrawProblem } from "./dom.js";
import { language, t } from "./language.js";

const TOKEN = "redraft:token";
let asking = null; // requests that are refused together share one question
let unanswered = null; // the path of the last request that failed to reach the server

/** The server words its errors in English and for a programmer, unless a request says otherwise. */
export async function request(path, { query, headers, ...options } = {}) {
  const search = new URLSearchParams({ ...query, ...(language !== "en" && { language }) });
  const address = search.size ? `${path}?${search}` : path;
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const all = { ...headers, "Redraft-Reader": "editor" };
    if (token) all.Authorization = `Bearer ${token}`;
    const response = await fetch(address, { ...options, headers: all }).catch((error) => {
      unanswered = path;
      return disconnected(error);
    });
    // That the checklist was read meanwhile does not mean that a failed start went through.
    if (options.method !== "POST" || path === unanswered) withdrawProblem(t("offline"));
    if (response.ok) return response;
    if (response.status !== 401) throw await refusal(response);
    if (token === sessionStorage.getItem(TOKEN)) await (asking ??= askForToken(token !== null));
  }
}

export async function get(path, query, signal) {
  return (await request(path, { query, signal })).json().catch(disconnected);
}

/** A file, and the server's warnings about what it could not put in it. */
export async function download(path, query, body) {
  const response = await (body ? send(path, body, { query }) : request(path, { query }));
  const warnings = JSON.parse(response.headers.get("Redraft-Warnings") ?? "[]");
  return { blob: await response.blob().catch(disconnected), warnings };
}

export async function post(path, body = {}, options = {}) {
  return (await send(path, body, options)).json().catch(disconnected);
}

/** `body` is a file, or a value to send as JSON. */
function send(path, body, { query, headers, signal }) {
  const isFile = body instanceof Blob;
  return request(path, {
    method: "POST",
    query,
    headers: { "Content-Type": `application/${isFile ? "octet-stream" : "json"}`, ...headers },
    body: isFile ? body : JSON.stringify(body),
    signal,
  });
}

/** The server-sent events at `path` that follow `lastId`, each as `[id, value]`. */
export async function* events(path, lastId, signal) {
  const response = await request(path, {
    headers: lastId ? { "Last-Event-ID": lastId } : {},
    signal,
  });
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const blocks = (unfinished + chunk.value.replaceAll("\r", "")).split("\n\n");
    unfinished = blocks.pop();
    for (const lines of blocks.map((block) => block.split("\n"))) {
      const field = (name) =>
        lines
          .find((line) => line.startsWith(name))
          ?.slice(name.length)
          .trim();
      if (field("data:")) yield [field("id:"), JSON.parse(field("data:"))];
    }
  }
}

/** The browser's own message is always in English. */
function disconnected(error) {
  throw error.name === "AbortError" ? error : new Error(t("offline"));
}

async function refusal(response) {
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? t("badStatus", { status: response.status });
  return Object.assign(new Error(message), { status: response.status, code: error?.code });
}

function askForToken(wasRefused) {
  // A header can hold nothing else, and `fetch` would fail before the server could refuse it.
  const input = h("input", { id: "token", type: "password", required: true, pattern: "[ -~]+" });
  const dialog = h(
    "dialog",
    { "aria-labelledby": "token-title" },
    h(
      "form",
      { method: "dialog" },
      h("h2", h("label", { id: "token-title", for: "token" }, t("token"))),
      wasRefused ? h("p.warning", { role: "alert" }, t("tokenRefused")) : h("p", t("tokenWanted")),
      h("p.inline", input, h("button.primary", t("unlock"))),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (input.validity.valid) sessionStorage.setItem(TOKEN, input.value.trim());
      dialog.remove();
      asking = null;
      resolve();
    };
  });
}
