/** Some of Hadoop's configuration keys, which share a reason for how Howdah treats them. */
export interface KeyGroup {
  /** The reason, in whole sentences. For refused keys it is the error's text, and says what to do. */
  readonly reason: string;
  /**
   * The keys, with white space between them. A `*` stands for any text. After a refused key,
   * `=a|b` gives the values that are accepted all the same. A class needs no package there.
   */
  readonly keys: string;
}

/** One key of a {@link KeyGroup}. */
export interface ListedKey {
  /** The key, or a pattern with `*`. */
  readonly key: string;
  /** For a refused key, the values that ask for what Howdah does anyway. For a scheduler's key, its default. */
  readonly accepted: readonly string[];
}

/** The keys of a group. They are kept as one text, which costs nothing until it is needed. */
export function keysOf({ keys }: KeyGroup): ListedKey[] {
  return (keys.match(/\S+/g) ?? []).map((word) => {
    const [key = word, values] = word.split('=');
    return { key, accepted: values?.split('|') ?? [] };
  });
}
