import { HowdahError } from '@howdah/contracts';

const TITLE_REMEDY = 'If a title stands above the header, add -D howdah.csv.input.skip.rows=1.';

/**
 * A function that gives a row's fields the names in `header`.
 * @throws `BAD_RECORD` if a name is repeated. The function throws it for a row that does not fit.
 */
export function namedBy(
  header: readonly string[],
): (fields: readonly string[]) => Record<string, string> {
  const names = header.map((name) => name.trim());
  // A spreadsheet pads its rows with the empty columns that were once in use.
  while (names.length > 1 && names.at(-1) === '') names.pop();
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) {
      const problem = name
        ? `The header names two columns "${name}".`
        : 'Several columns have no name.';
      throw bad(`${problem} Rename one, or read rows as arrays. ${TITLE_REMEDY}`);
    }
    seen.add(name);
  }

  return (fields) => {
    if (
      fields.length < names.length ||
      fields.some((field, i) => i >= names.length && field !== '')
    ) {
      throw bad(
        `It has ${fields.length} field${fields.length === 1 ? '' : 's'}, but the header names ${names.length}. Quote any field that holds the ` +
          `separator, or read ragged rows as arrays, with csvRowsInput or tsvRowsInput. ${TITLE_REMEDY}`,
      );
    }
    if (names.length > 1 && names.every((name, i) => fields[i]!.trim() === name)) {
      throw bad(
        'It repeats the header, as when files are joined. Remove it, or give the files separately.',
      );
    }
    return Object.fromEntries(names.map((name, i) => [name, fields[i]!]));
  };
}

function bad(message: string): HowdahError {
  return new HowdahError('BAD_RECORD', message);
}
