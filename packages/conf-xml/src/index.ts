/**
 * Reads Hadoop's XML configuration files from the local disk. `@howdah/conf-xml/parse` does the
 * same from bytes, without Node.
 *
 * @example
 * ```ts
 * import { propertiesOf, readXmlFile } from '@howdah/conf-xml';
 *
 * const properties = await readXmlFile('mapred-site.xml', 'configuration file', propertiesOf);
 * const conf = Object.fromEntries(properties.map(({ key, value }) => [key, value]));
 * ```
 *
 * @packageDocumentation
 */
export { propertiesOf, type ConfFile, type XmlProperty, type XmlTag } from './parse.js';
export { readConfFile, readXmlFile } from './read.js';
