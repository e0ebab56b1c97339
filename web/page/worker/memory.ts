/** Frees the value's WebAssembly memory at once. After an error the garbage collector does. */
export function lend<T extends { free(): void }, R>(value: T, use: (value: T) => R): R {
  const result = use(value);
  value.free();
  return result;
}
