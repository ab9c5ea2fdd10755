// localStorage where it is allowed. In a frame it may not be, and then this page's memory does.

const memory = new Map();

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`parlour.${key}`)) ?? memory.get(key) ?? null;
  } catch {
    return memory.get(key) ?? null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`parlour.${key}`, JSON.stringify(value));
    memory.delete(key);
  } catch {
    memory.set(key, value);
  }
}
