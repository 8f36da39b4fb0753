export function find(selector: string, within: ParentNode = document): HTMLElement {
  const found = within.querySelector<HTMLElement>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function shape(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** The content of an element that the renderer packed. */
export function unpack({ textContent }: Element): Response {
  const text = atob(textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

export const path = (className: string, parts: string[]): SVGElement =>
  shape("path", { class: className, d: parts.join("") });

/** A drawing surface that fills a row's track. */
export const surfaceIn = (track: HTMLElement): SVGElement => track.appendChild(shape("svg", { "aria-hidden": "true" }));

export const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

/** Read at each drawing, so that a canvas follows the colour scheme. */
export const colourOf = (track: HTMLElement, name: string) => () =>
  getComputedStyle(track).getPropertyValue(`--${name}`).trim();
