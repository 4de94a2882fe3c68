// What the parts of the page share. Text is only ever set as text, and never as markup.

export const byId = (id) => document.getElementById(id);

/** An element with these properties. Children that are strings become text. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fills a menu from {name, title}, and keeps what was chosen if it is still there. */
export function fillMenu(menu, entries, chosen = menu.value) {
  menu.replaceChildren(...entries.map(({name, title}) => make('option', {value: name}, title)));
  if (entries.some(({name}) => name === chosen)) {
    menu.value = chosen;
  }
}

/** Shows the text, or hides the element if there is none. */
export function tell(id, text) {
  byId(id).hidden = !text;
  if (byId(id).textContent !== text) {
    byId(id).textContent = text;
  }
}

export function showTab(name) {
  for (const button of document.querySelectorAll('nav button')) {
    button.setAttribute('aria-current', button.dataset.tab === name);
    byId(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
}

/** "1:07.5" */
export function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${rounded % 60 < 10 ? '0' : ''}${(rounded % 60).toFixed(decimals)}`;
}

export const inWords = (name) => name.replaceAll('_', ' ');

/** The vehicle of a drive or an attempt, with its load and the weather if they were changed. */
export const conditions = ({vehicle, load, weather}) =>
  [inWords(vehicle), load && `load: ${load}`, weather].filter(Boolean).join(', ');
