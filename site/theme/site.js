/* global document */
const assets = document.currentScript.src;
const input = document.querySelector('.search input');

// The search holds the whole manual, so it is loaded when it is first wanted.
input.addEventListener(
  'focus',
  () => {
    const script = document.createElement('script');
    script.src = new URL('search.js', assets);
    document.head.append(script);
  },
  { once: true },
);

document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === input) return;
  event.preventDefault();
  input.focus();
});

const menu = document.querySelector('.menu');
menu?.addEventListener('click', () => {
  menu.setAttribute('aria-expanded', document.body.classList.toggle('shows-contents'));
});

const current = document.querySelector('#contents [aria-current]');
if (current)
  current.parentElement.scrollTop = current.offsetTop - current.parentElement.clientHeight / 2;
