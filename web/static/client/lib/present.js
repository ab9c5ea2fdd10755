/** Narrows away null and undefined, and throws if the value is missing after all. @template T @param {T | null | undefined} value */
export function present(value) {
  if (value == null) throw new Error("Something that this page needs is missing.");
  return value;
}
