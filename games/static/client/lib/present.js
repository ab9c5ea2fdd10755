/** A value that the types allow to be missing, where it cannot be. @template T @param {T | null | undefined} value */
export function present(value) {
  if (value == null) throw new Error("Something that this page needs is missing.");
  return value;
}
