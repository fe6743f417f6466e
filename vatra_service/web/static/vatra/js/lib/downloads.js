import { send, unreachable, within } from "./api.js";
import { h } from "./dom.js";
import { attempt, refusal } from "./page.js";
import { language, t } from "./words.js";

const DOWNLOAD_WITHIN_MS = 300_000;

/**
 * A plain link could not carry the token.
 * @param {string} path
 * @param {string} fileName
 */
export async function download(path, fileName) {
  const response = await send(path, { signal: within(DOWNLOAD_WITHIN_MS) });
  const file = await response.blob().catch(unreachable); // so a file that was cut short is never saved
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_WITHIN_MS);
}

/**
 * @param {string} path Of a list that the API also gives as CSV.
 * @param {string} fileName
 */
export function csvButton(path, fileName) {
  const file = `${path}${path.includes("?") ? "&" : "?"}format=csv&separator=${separator()}`;
  const onclick = () => attempt(fileName, () => download(file, fileName));
  return [h("button.quiet", { key: fileName, onclick }, t("Download CSV")), refusal(fileName)];
}

/** Where a comma is the decimal point, spreadsheets split at semicolons. */
export function separator() {
  const decimalComma = (1.5).toLocaleString(navigator.language || language).includes(",");
  return decimalComma ? "semicolon" : "comma";
}
