import { readFile } from 'node:fs/promises';
import { HowdahError } from '@howdah/contracts';
import { parseXmlFile, type ConfFile, type XmlTag } from './parse.js';

/**
 * Reads a local configuration file of any format.
 * @param noun - What error messages call the file, such as `allocation file`.
 * @throws `NOT_FOUND`, `IO_ERROR`
 */
export async function readConfFile(path: string, noun: string): Promise<ConfFile> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT') throw new HowdahError('NOT_FOUND', `There is no ${noun} ${path}.`);
    throw new HowdahError('IO_ERROR', `Cannot read the ${noun} ${path}: ${cause.message}`);
  });
  return { path, bytes };
}

/**
 * Reads and parses a local XML file, and adds its path to any error.
 * @param interpret - Takes the root element. Use `propertiesOf` for a `<configuration>`.
 * @throws `NOT_FOUND`, `IO_ERROR`, `INVALID_ARGUMENT`
 */
export async function readXmlFile<T>(
  path: string,
  noun: string,
  interpret: (root: XmlTag) => T,
): Promise<T> {
  return parseXmlFile(await readConfFile(path, noun), noun, interpret);
}
