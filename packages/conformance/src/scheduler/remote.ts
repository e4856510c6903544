/** What this port's clauses do in a second process. */
export function serve(_factory: unknown): object {
  return {};
}
