import { get } from "./api.js";
import { h } from "./dom.js";
import { attempt } from "./page.js";

let qr = { path: "", picture: "" };

/**
 * Fetched when it is first drawn, as a plain image could not carry the token.
 * @param {string} path
 * @param {string} alt
 * @param {{anonymous?: boolean}} [options]
 */
export function qrPicture(path, alt, options) {
  if (qr.path !== path) {
    const wanted = { path, picture: "" };
    const load = async () => {
      wanted.picture = `data:image/svg+xml,${encodeURIComponent(await get(path, options))}`;
    };
    qr = wanted;
    queueMicrotask(() => attempt("invite", load));
  }
  return qr.picture ? h("img.qr", { src: qr.picture, alt }) : h("div.qr");
}
