// The browser's local storage, which may be full, or may refuse even to be looked at.

/** Returns null if there is no value to be had. */
export function read(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Returns no keys if storage is blocked. */
export function listKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** Returns why it failed, if it did. The old value is then still there. */
export const write = (key, value) => tryChange(() => localStorage.setItem(key, value));

/** Returns why it failed, if it did. */
export const remove = (key) => tryChange(() => localStorage.removeItem(key));

function tryChange(change) {
  try {
    change();
  } catch (error) {
    const isFull = error.name === "QuotaExceededError";
    return isFull ? "the browser's storage for this site is full" : "the browser has blocked storage for this site";
  }
}

/** Runs `operation` once, while no other tab of this site runs one. Insecure and sandboxed pages have no locks. */
export async function runLocked(operation) {
  let hasRun = false;
  try {
    await navigator.locks.request("pokemon-kit/storage", () => {
      hasRun = true;
      operation();
    });
  } catch (error) {
    if (hasRun) throw error;
    operation();
  }
}

/** Why saving would fail just now, if it would. */
export function trouble() {
  const probe = "pokemon-kit/probe";
  return write(probe, "-".repeat(1024)) ?? remove(probe);
}
