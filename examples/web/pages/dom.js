/** Children that are strings become text nodes, so nothing that the server sends is markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function button(label, onclick, className = '') {
  return element('button', { type: 'button', onclick, className }, label);
}

/** Shows the characters with which a command could look like another. */
export function exact(text) {
  const shown = text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => {
    return `\\u{${character.codePointAt(0).toString(16)}}`;
  });
  return element('pre', {}, shown);
}
