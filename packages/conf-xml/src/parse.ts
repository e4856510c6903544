/**
 * Parses Hadoop's XML files from bytes, with errors that name the file and the line. It does no I/O,
 * so a scheduler can use it in a browser or in the simulator.
 *
 * @example
 * ```ts
 * import { parseXmlFile, propertiesOf } from '@howdah/conf-xml/parse';
 *
 * const xml = '<configuration><property name="dfs.replication" value="2"/></configuration>';
 * const file = { path: 'hdfs-site.xml', bytes: new TextEncoder().encode(xml) };
 * parseXmlFile(file, 'configuration file', propertiesOf);
 * // [{ key: 'dfs.replication', value: '2', isFinal: false, line: 1 }]
 * ```
 *
 * @packageDocumentation
 */
import { HowdahError, messageOf, required } from '@howdah/contracts';
import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml';

/** An element of one of Hadoop's XML files. */
export interface XmlTag {
  /** Such as `pool`. */
  readonly name: string;
  /** The line of its start tag, from 1. */
  readonly line: number;
  readonly attributes: Readonly<Record<string, string>>;
  /** The text directly in it. */
  readonly text: string;
  /** The elements directly in it. */
  readonly children: readonly XmlTag[];
}

/** One key of a configuration file. */
export interface XmlProperty {
  /** Its `<name>`. */
  readonly key: string;
  /** Its `<value>`. */
  readonly value: string;
  /** Whether later files may not change it. */
  readonly isFinal: boolean;
  /** The line of its `<property>` tag, from 1. */
  readonly line: number;
}

/** A file that has been read. Its `path` is used only in error messages. */
export interface ConfFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

/**
 * Parses an XML file in UTF-8, and adds its path to any error.
 * @param noun - What error messages call the file, such as `allocation file`.
 * @param interpret - Takes the root element. It throws an {@link errorAt} for what it cannot use.
 * @throws `INVALID_ARGUMENT`
 */
export function parseXmlFile<T>(
  { path, bytes }: ConfFile,
  noun: string,
  interpret: (root: XmlTag) => T,
): T {
  try {
    return interpret(parse(decode(bytes)));
  } catch (cause) {
    const problem = `Cannot use the ${noun} ${path}. ${messageOf(cause).trimEnd()}`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}

/** An error about one line of a file. `problem` continues the sentence "At line 3, ...". */
export function errorAt({ line }: { readonly line: number }, problem: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', `At line ${line}, ${problem}`);
}

/** The children of an element that may hold only elements of these names, and no text. */
export function childrenOf(tag: XmlTag, names: readonly string[]): readonly XmlTag[] {
  const unknown = tag.children.find(({ name }) => !names.includes(name));
  const known = `It may hold ${names.map((name) => `<${name}>`).join(', ')}.`;
  if (unknown) throw errorAt(unknown, `<${tag.name}> cannot hold <${unknown.name}>. ${known}`);
  const text = tag.text.trim().slice(0, 40);
  if (text)
    throw errorAt(
      tag,
      `<${tag.name}> holds the text "${text}", but may hold only elements. ${known}`,
    );
  return tag.children;
}

/** The keys in a `<configuration>`, in their order. */
export function propertiesOf(root: XmlTag): XmlProperty[] {
  if (root.name !== 'configuration')
    throw errorAt(root, `it holds <${root.name}>, not <configuration>.`);
  return childrenOf(root, ['property', 'configuration']).flatMap((property) => {
    if (property.name === 'configuration') return propertiesOf(property);
    const fields = fieldsOf(property);
    const field = (name: string): string | undefined =>
      fields.find((tag) => tag.name === name)?.text ?? property.attributes[name];
    const [key, value] = [field('name')?.trim(), field('value')];
    if (!key) throw errorAt(property, 'a <property> has no <name>.');
    const isFinal = field('final')?.trim() === 'true';
    // As in Hadoop, a property with no value is not set.
    return value ? [{ key, value, isFinal, line: property.line }] : [];
  });
}

function fieldsOf(property: XmlTag): readonly XmlTag[] {
  // Hadoop 3.4's own core-default.xml has this misspelling.
  const children = property.children.filter(({ name }) => name !== 'decription');
  const [, second] = children.filter(({ name }) => name === 'name');
  if (second) throw errorAt(second, 'a <property> has a second <name>. Give each key its own.');
  const names = ['name', 'value', 'description', 'final', 'source', 'tag'];
  return childrenOf({ ...property, children }, names);
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('It is not valid UTF-8. Save it as UTF-8.');
  }
}

function parse(xml: string): XmlTag {
  // Elements are visited in the order of their start tags, so the lines are counted once.
  let [offset, line] = [0, 1];
  function tagOf({ name, attributes, children, start }: XmlElement): XmlTag {
    line += xml.slice(offset, start).match(/\r\n?|\n/g)?.length ?? 0;
    offset = start;
    return {
      name,
      line,
      attributes,
      text: children.map((child) => (child instanceof XmlText ? child.text : '')).join(''),
      children: children.filter((child) => child instanceof XmlElement).map(tagOf),
    };
  }
  return tagOf(required(parseXml(xml, { includeOffsets: true }).root, 'the root of valid XML'));
}
