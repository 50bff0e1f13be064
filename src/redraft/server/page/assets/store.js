// What has to outlive a reload. It is written at once, so that the last keystroke is there too.

const PREFIX = "redraft:";
const unsaved = new Map(); // what the browser had no room for

export function recall(key, otherwise = null) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    if (value == null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    if (!unsaved.has(key)) dispatchEvent(new Event("storagefull"));
    unsaved.set(key, value);
  }
}

export function forget(keyStart) {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX + keyStart)) localStorage.removeItem(key);
  }
}

/** An object whose fields are remembered as they are assigned, each under a key of its own. */
export function remembered(name, defaults) {
  const values = {};
  for (const [field, value] of Object.entries(defaults)) {
    values[field] = recall(`${name}:${field}`, value);
  }
  return new Proxy(values, {
    set(target, field, value) {
      target[field] = value;
      remember(`${name}:${field}`, value === defaults[field] ? null : value);
      return true;
    },
  });
}

// Files are too large for local storage, so IndexedDB holds them. A tab prefers its own copy.
const files = new Map();

export async function recallFile(key) {
  if (files.has(key)) return files.get(key);
  const stored = await inDatabase((store) => store.get(key)).catch(() => null);
  if (!files.has(key)) files.set(key, stored); // unless one was opened meanwhile
  return files.get(key);
}

export async function rememberFile(key, file) {
  files.set(key, file);
  await inDatabase((store) => store.put(file, key)).catch(() => {
    if (file) dispatchEvent(new Event("storagefull"));
  });
}

async function inDatabase(act) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("redraft");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction("files", "readwrite");
    const request = act(transaction.objectStore("files"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = reject;
  }).finally(() => database.close());
}

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
