// What has to outlive a reload. It is written at once, so that the last keystroke is there too.
//
// Preferences are the browser's. Unsent work is its tab's, and lies in session storage. A tab that
// closes leaves its work in local storage, for the next tab that has none of its own.

const PREFERENCE = "redraft:";
const UNSENT = "redraft:unsent:";
const LARGE = 200_000; // characters; larger values and files go to IndexedDB

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const tab = (sessionStorage["redraft:tab"] ??= randomId());
const visit = randomId(); // a tab that is duplicated has its twin's id
const unsaved = new Set(); // what is still being written, or what the browser had no room for

export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(PREFERENCE + key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  saving(key, () => localStorage.setItem(PREFERENCE + key, JSON.stringify(value)));
}

/** An object whose fields are stored for this tab as they are assigned. */
export async function unsent(name, defaults) {
  const key = UNSENT + name;
  const [left] = sessionStorage.getItem(key) ? [] : leftBehind(key);
  if (left) {
    sessionStorage.setItem(key, localStorage.getItem(left));
    localStorage.removeItem(left);
  }
  const stored = JSON.parse(sessionStorage.getItem(key)) ?? {}; // by field: {value} or {id}
  const values = { ...defaults };
  for (const [field, { id, value }] of Object.entries(stored)) {
    const large = id && (await inDatabase((store) => store.get(id)).catch(() => null));
    values[field] = value ?? large ?? defaults[field];
  }

  async function write(field, value) {
    const [json, id] = [smallJson(value), `${visit}:${name}:${field}`];
    // The old value stays until the new one is safe, since a reload may come at any time.
    if (!json) await inDatabase((store) => store.put(value, id));
    if (values[field] !== value) return smallJson(values[field]) && discard(id);
    const old = stored[field]?.id;
    stored[field] = json ? { value } : { id };
    if (json === JSON.stringify(defaults[field])) delete stored[field];
    if (Object.keys(stored).length) sessionStorage.setItem(key, JSON.stringify(stored));
    else sessionStorage.removeItem(key);
    if (old && old !== stored[field]?.id) discard(old);
  }

  return new Proxy(values, {
    set(_, field, value) {
      if (values[field] === value) return true;
      values[field] = value;
      saving(`${name}:${field}`, () => write(field, value));
      return true;
    },
  });
}

export function forget(name) {
  const key = UNSENT + name;
  const places = [[sessionStorage, key], ...leftBehind(key).map((left) => [localStorage, left])];
  for (const [storage, each] of places) {
    for (const { id } of Object.values(JSON.parse(storage.getItem(each)) ?? {}))
      if (id) discard(id);
    storage.removeItem(each);
  }
}

function leftBehind(key) {
  return Object.keys(localStorage).filter((each) => each.startsWith(`${key}@`));
}

/** Null for a value that is large, or has a file in it. */
function smallJson(value) {
  let hasFile = false;
  const json = JSON.stringify(value, (_, part) => {
    hasFile ||= part instanceof Blob;
    return part;
  });
  return hasFile || json.length > LARGE ? null : json;
}

async function saving(key, write) {
  const hadFailed = unsaved.has(key);
  unsaved.add(key);
  try {
    await write();
    unsaved.delete(key);
  } catch {
    if (!hadFailed) dispatchEvent(new Event("storagefull"));
  }
}

function discard(id) {
  inDatabase((store) => store.delete(id)).catch(() => {});
}

let opened = null;

async function inDatabase(act) {
  const database = await (opened ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("redraft");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
  }));
  return new Promise((resolve, reject) => {
    const transaction = database.transaction("files", "readwrite");
    const request = act(transaction.objectStore("files"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = reject;
  });
}

const ownKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(UNSENT));

/** A reload looks like a closing, until the tab comes back. */
function takeBack() {
  for (const key of ownKeys()) localStorage.removeItem(`${key}@${tab}`);
}

takeBack();
addEventListener("pageshow", takeBack);
addEventListener("pagehide", () => {
  for (const key of ownKeys()) localStorage.setItem(`${key}@${tab}`, sessionStorage.getItem(key));
});
addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
