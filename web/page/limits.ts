// The package enforces the first two as well. The page checks before it reads or sends anything.

export const MAX_MEMBERS = 2 ** 17;
export const MAX_LIST_BYTES = 32 * 2 ** 20;
/** For a key, a root or a proof. */
export const MAX_FILE_BYTES = 64 * 2 ** 10;
export const MAX_QUESTION_LENGTH = 300;
