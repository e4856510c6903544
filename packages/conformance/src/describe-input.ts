const MAX_LISTED = 40;

/** A clause's input in plain words: `{ frameSizes: [1, 2] }` becomes "frame sizes: 1, 2". */
export function describeInput(input: unknown): string {
  if (Array.isArray(input)) return describeList(input);
  if (!isGroup(input)) return typeof input === 'string' ? JSON.stringify(input) : String(input);
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const parts = given.map(([name, value]) => {
    const words = name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    return `${words}: ${Array.isArray(value) ? describeInput(value) : nested(value)}`;
  });
  return parts.join('; ') || 'the defaults';
}

function describeList(items: readonly unknown[]): string {
  const listed = items.slice(0, MAX_LISTED).map(nested);
  if (items.length > MAX_LISTED) listed.push(`and ${items.length - MAX_LISTED} more`);
  return listed.join(', ') || 'none';
}

function nested(value: unknown): string {
  return isGroup(value) ? `(${describeInput(value)})` : describeInput(value);
}

function isGroup(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
