// Which parts of the site a query finds, and in what order.
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';

const MAX_RESULTS = 12;
/** A word, or a name of several, such as `io.sort.mb` or `SCHED-1`. */
export const WORD = /[\p{L}\p{N}]+(?:[._-][\p{L}\p{N}]+)*/gu;
const STOP_WORDS = new Set('a an and are do does how i in is of the to what when why'.split(' '));
/** The manual explains, and so comes before the pages that define, list or specify. */
const WEIGHTS = [
  [/#(source-and-spec|manual)$/, 0.3],
  [/^glossary\./, 0.8],
  [/^configuration\./, 0.7],
  [/^(command-reference|differences|hadoop-keys|mechanisms|performance|storage-formats)\./, 0.5],
  [/^spec\//, 0.4],
  [/^(api\/|wire\.|changelog\.)/, 0.3],
];
/** Pages that weigh less than this are for look-up, and explain nothing. */
const EXPLAINS = 0.7;
/** Such as `HdfsClient`, `io.sort.mb` or `SCHED-1`, and unlike `quota`, which is also a name in the API. */
const IDENTIFIER = /^\S*(\p{Ll}\p{Lu}|\w[._]\w|-\d)\S*$/u;
/** How much better a section is if it has the query's words side by side. */
const PHRASE_BOOST = 3;
/** How much more a word counts on a page whose summary has it. */
const SUMMARY_BOOST = 3;

const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];
const partsOf = (word) => word.split(/[._-]/);
const stemOf = (word) => (partsOf(word).length > 1 ? word : stemmer(word));
const weightOf = ({ url }) => WEIGHTS.find(([pages]) => pages.test(url))?.[1] ?? 1;

/** The manual has few distinct words, and stemming is most of the time that indexing takes. */
const knownTerms = new Map();

/** All that a word is found by: itself, for a query that is half typed, its stem, and its parts'. */
function termsOf(word) {
  if (!knownTerms.has(word))
    knownTerms.set(word, [
      ...new Set([word, ...partsOf(word).flatMap((part) => [part, stemmer(part)])]),
    ]);
  return knownTerms.get(word);
}

/** The words of a query that say what it is about. */
function subjectOf(text) {
  const words = wordsOf(text);
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.length > 0 ? telling : words;
}

/** Whether `word` is one that a result's `terms` matched. */
export function isMatch(word, terms) {
  return termsOf(word.toLowerCase()).some((term) => terms.includes(term));
}

/** What a query or a title is compared by. Spaces do not count, so `name node` is `NameNode`. */
const keyOf = (text) => stemOf(subjectOf(text).join(''));
const phraseOf = (text) => ` ${subjectOf(text).map(stemOf).join(' ')} `;

/**
 * Makes the search: a function from a query to its results, the best first. Each has a `url`, a
 * `title`, a `page`, the `text` of its best passage, and the `terms` that matched.
 * @param entries - Each has a `url`, a `title`, a `page`, `passages`, and perhaps other `names` and
 * its page's `summary`.
 */
export function createSearch(entries) {
  const index = new MiniSearch({
    fields: ['title', 'page', 'text'],
    tokenize: wordsOf,
    processTerm: termsOf,
    searchOptions: {
      processTerm: stemOf,
      combineWith: 'AND',
      prefix: (_term, at, terms) => at === terms.length - 1,
      boost: { title: 4, page: 0.5 },
    },
  });
  const texts = entries.map(({ passages }) => passages.map(({ text }) => text).join(' '));
  index.addAll(entries.map((entry, id) => ({ ...entry, id, text: texts[id] })));
  // "Fair", on the page "Schedulers", is also the fair scheduler.
  const names = entries.map(({ title, page, names = [title, `${title} ${page}`] }) =>
    names.map(keyOf),
  );
  const topics = entries.map(({ summary = '' }) => wordsOf(summary).flatMap(termsOf));
  const explaining = entries.filter((entry) => weightOf(entry) >= EXPLAINS);
  const titles = new Map(explaining.map(({ title }) => [keyOf(title), title]));

  /** Asks for less each time that nothing is found. */
  function find(words) {
    // A key is made of plain words, but someone who types those is after the idea.
    const keyWeight = words.some((word) => word.includes('.')) ? 1 : 0.2;
    const boostDocument = (id, term) =>
      weightOf(entries[id]) *
      (entries[id].names ? keyWeight : 1) *
      (topics[id].includes(term) ? SUMMARY_BOOST : 1);
    const parts = words.flatMap(partsOf).join(' ');
    const fuzzy = (term) => term.length > 4 && 1;
    for (const [query, options] of [[words.join(' ')], [parts], [parts, { fuzzy }]]) {
      const found = index.search(query, { ...options, boostDocument });
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Among the best, those that have the words as a phrase come first. */
  function byPhrase(found, query) {
    const phrase = phraseOf(query);
    const scoreOf = ({ id, score }) =>
      phraseOf(`${entries[id].title} ${texts[id]}`).includes(phrase) ? score * PHRASE_BOOST : score;
    return found
      .map((one, at) => (at < 3 * MAX_RESULTS ? { ...one, score: scoreOf(one) } : one))
      .sort((a, b) => b.score - a.score);
  }

  return (query) => {
    const key = keyOf(query);
    const isIdentifier = IDENTIFIER.test(query.trim());
    const words = spellingOf(subjectOf(query), isIdentifier ? undefined : titles.get(key));
    const found = words.length > 1 ? byPhrase(find(words), words.join(' ')) : find(words);
    const explanation = !isIdentifier && found.find(({ id }) => weightOf(entries[id]) >= EXPLAINS);
    // A section that is named for the query comes before any that only uses its words. But a plain
    // word is explained before it is looked up.
    const rank = (one) => {
      if (names[one.id].includes(key)) return weightOf(entries[one.id]);
      return one === explanation ? EXPLAINS - 0.1 : 0;
    };
    return found
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, MAX_RESULTS)
      .map((one) => resultOf(entries[one.id], one, names[one.id].includes(key)));
  };
}

/** The words as `title` has them, if it differs by a space, as "Safe mode" does from `safemode`. */
function spellingOf(words, title) {
  const own = subjectOf(title ?? '');
  return own.length > 0 && own.length !== words.length ? own : words;
}

/**
 * It leads to the first passage with the most of the query's words, or to the heading if that is just
 * above or is named for the query.
 */
function resultOf({ url, title, page, passages }, { terms, queryTerms }, isNamed) {
  const counts = passages.map(({ text }) => {
    const own = wordsOf(`${title} ${text}`).flatMap(termsOf);
    const asked = queryTerms.filter((start) => own.some((term) => term.startsWith(start)));
    // A word that was mistyped starts no term.
    return asked.length || 0.5 * own.some((term) => terms.includes(term));
  });
  const at = isNamed ? 0 : counts.indexOf(Math.max(...counts));
  const { id, text = '' } = passages[at] ?? {};
  return { url: at > 0 ? `${url.split('#')[0]}#${id}` : url, title, page, text, terms };
}
