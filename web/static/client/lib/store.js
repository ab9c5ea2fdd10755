/** A value that lives outside any component. A component follows it with `useStore`. @template Value */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {Value} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {Value} value */
  set(value) {
    this.value = value;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Gives the function that ends the subscription. @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}
