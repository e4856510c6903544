/**
 * Reads Hadoop's XML configuration files.
 *
 * @packageDocumentation
 */
export {
  childrenOf,
  faultAt,
  propertiesOf,
  readXmlFile,
  type XmlProperty,
  type XmlTag,
} from './xml-file.js';
