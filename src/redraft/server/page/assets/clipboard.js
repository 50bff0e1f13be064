// Copying: Markdown for plain editors, and formatted text for word processors and mail.

import { announce } from "./dom.js";
import { t } from "./language.js";

export async function copy({ text, html }) {
  const formatted = html && { "text/html": html.replace(/<\/?mark[^>]*>/g, "") };
  const kinds = { "text/plain": text, ...formatted };
  const refused = () => Promise.reject(new Error(t("copyRefused")));
  if (navigator.clipboard)
    await navigator.clipboard.write([new ClipboardItem(kinds)]).catch(refused);
  else copyWithoutClipboard(kinds);
  announce(t("copied"));
}

/** Browsers offer `navigator.clipboard` only over HTTPS and on loopback. */
function copyWithoutClipboard(kinds) {
  const supply = (event) => {
    event.preventDefault();
    for (const [kind, data] of Object.entries(kinds)) event.clipboardData.setData(kind, data);
  };
  document.addEventListener("copy", supply, { once: true });
  document.execCommand("copy");
}
