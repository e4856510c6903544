// Which mutants break no promise of their port. The lists are in `subjects/`.

/** Whether a mutant only empties a message, whose wording no clause fixes. */
export function isWording({ mutatorName, code }) {
  return (
    mutatorName === 'StringLiteral' &&
    /[A-Za-z}] [A-Za-z$]/.test(code) &&
    !/\b[A-Z]{4,} [A-Z*(]/.test(code)
  );
}

/** The ids of the mutants that a subject's list covers. It throws for an entry that covers none. */
export function listedAsHarmless({ name, harmless }, mutants) {
  return new Set(
    harmless.flatMap((entry) => {
      const covered = mutants.filter((mutant) => covers(entry, mutant));
      if (covered.length > 0) return covered.map(({ id }) => id);
      throw new Error(
        `This entry of ${name}'s harmless code fits no mutant: ${JSON.stringify(entry)}`,
      );
    }),
  );
}

function covers({ file, code, until, replacement }, mutant) {
  if (!mutant.file.endsWith(file)) return false;
  if (replacement !== undefined && replacement !== mutant.replacement) return false;
  const start = mutant.source.lastIndexOf(code, mutant.start);
  const last = until === undefined ? start : mutant.source.indexOf(until, start + code.length);
  return start >= 0 && last >= 0 && mutant.end <= last + (until ?? code).length;
}
