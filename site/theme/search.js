/* global document, SEARCH_ENTRIES */
import MiniSearch from 'minisearch';

const MAX_RESULTS = 12;
const EXCERPT_LENGTH = 150;

const site = new URL('..', document.currentScript.src);
const entries = SEARCH_ENTRIES;
const box = document.querySelector('.search');
const input = box.querySelector('input');
const results = box.querySelector('.results');

const index = new MiniSearch({
  fields: ['title', 'page', 'text'],
  searchOptions: {
    combineWith: 'AND',
    prefix: true,
    fuzzy: (word) => word.length > 5 && 1,
    boost: { title: 3 },
    // The manual explains, and so comes before the reference and the spec.
    boostDocument: (id) => (/^(api|spec)\//.test(entries[id].url) ? 0.4 : 1),
  },
});
index.addAll(entries.map((entry, id) => ({ id, ...entry })));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The whole words of `text` around the first `term`. */
function excerptOf(text, term) {
  const found = text.toLowerCase().indexOf(term);
  const start = found < 50 ? 0 : text.lastIndexOf(' ', found - 30) + 1;
  const rest = text.slice(start).trim();
  const shown =
    rest.length > EXCERPT_LENGTH
      ? `${rest.slice(0, rest.lastIndexOf(' ', EXCERPT_LENGTH))} …`
      : rest;
  return start > 0 ? `… ${shown}` : shown;
}

function resultOf({ id, terms }) {
  const { url, title, page, text } = entries[id];
  return element(
    'a',
    { href: new URL(url, site) },
    element('strong', {}, title),
    element('small', {}, page === title ? '' : page),
    element('span', {}, excerptOf(text, terms[0])),
  );
}

function show() {
  const links = index.search(input.value).slice(0, MAX_RESULTS).map(resultOf);
  results.replaceChildren(...(links.length > 0 ? links : [element('p', {}, 'Nothing matches.')]));
  results.hidden = input.value.trim() === '';
}

box.addEventListener('keydown', (event) => {
  const stops = [input, ...results.querySelectorAll('a')];
  const at = stops.indexOf(event.target);
  if (event.key === 'ArrowDown') stops[at + 1]?.focus();
  else if (event.key === 'ArrowUp') stops[at - 1]?.focus();
  else if (event.key === 'Enter' && at === 0) stops[1]?.click();
  else if (event.key === 'Escape') {
    input.focus();
    results.hidden = true;
  } else return;
  event.preventDefault();
});
document.addEventListener('click', ({ target }) => {
  if (target !== input) results.hidden = true;
});
input.addEventListener('input', show);
input.addEventListener('focus', show);
show();
