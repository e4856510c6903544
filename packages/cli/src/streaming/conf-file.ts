import { readFile } from 'node:fs/promises';
import { HowdahError, messageOf } from '@howdah/contracts';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Definition } from './flags.js';

/**
 * The keys in one of Hadoop's XML configuration files, in their order.
 * @throws `NOT_FOUND`, `INVALID_ARGUMENT`
 */
export async function readConfFile(path: string): Promise<Definition[]> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT')
      throw new HowdahError('NOT_FOUND', `There is no -conf file ${path}.`);
    throw new HowdahError('IO_ERROR', `Cannot read the -conf file ${path}: ${cause.message}`);
  });
  try {
    return propertiesOf(parseXml(decode(bytes)).root!);
  } catch (cause) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `Cannot use the -conf file ${path}. ${messageOf(cause).trimEnd()}`,
    );
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('It is not valid UTF-8. Save it as UTF-8.');
  }
}

function propertiesOf(root: XmlElement): Definition[] {
  if (root.name !== 'configuration')
    throw new Error(`It holds <${root.name}>, not <configuration>.`);
  return elementsOf(root).flatMap((property): Definition[] => {
    if (property.name === 'configuration') return propertiesOf(property);
    if (property.name !== 'property') {
      throw new Error(`It holds <${property.name}>, where only <property> is understood.`);
    }
    const field = (name: string): string | undefined =>
      elementsOf(property).find((element) => element.name === name)?.text ??
      property.attributes[name];
    const [name, value] = [field('name')?.trim(), field('value')];
    if (!name) throw new Error('A <property> has no <name>.');
    // As in Hadoop, a property with no value is not set.
    return value ? [[name, value]] : [];
  });
}

function elementsOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}
