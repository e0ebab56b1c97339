// How much a proof hides, which is no more than the size of its group allows.

/** `ctree prove` warns below the same number. */
const SMALL_GROUP = 10;

export function smallGroupWarning(members: number): string | undefined {
  if (members >= SMALL_GROUP) return undefined;
  return members === 1
    ? "This group has only 1 member, so a proof names its maker."
    : `This group has only ${members} members, so a proof says that you are one of those ${members}.`;
}
