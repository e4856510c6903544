import { propertiesOf, readXmlFile } from '@howdah/runtime-node';
import type { Definition } from './flags.js';

/**
 * The keys in one of Hadoop's XML configuration files, in their order.
 * @throws `NOT_FOUND`, `INVALID_ARGUMENT`
 */
export async function readConfFile(path: string): Promise<Definition[]> {
  const properties = await readXmlFile(path, '-conf file', propertiesOf);
  return properties.map(({ key, value }) => [key, value]);
}
