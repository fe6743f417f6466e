// How friends find the table.

import { get } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { attempt, redraw, refusal } from "../lib/page.js";
import { t } from "../lib/words.js";
import { address, game } from "./state.js";

let qr = { of: "", picture: "" };
let copied = false;

export function invitePanel() {
  if (!game.join_url) return null;
  const screen = { href: `/games/${game.id}/screen?code=${game.code}`, target: "_blank" };
  return h(
    "section.panel.stack",
    { key: "invite" },
    h("h2", null, t("Invite your friends")),
    h(
      "div.row",
      null,
      qrCode(),
      h(
        "div.grow.stack",
        null,
        h("p", null, h("span.faint", null, t("Scan, or type the code")), h("br"), code()),
        h("button", { onclick: copyLink }, copied ? t("Copied") : t("Copy link")),
      ),
    ),
    h("input", { id: "link", readonly: true, value: game.join_url, "aria-label": t("Link to this table") }),
    h("a.button", screen, t("Show on a big screen")),
    refusal("invite"),
  );
}

export function qrCode() {
  if (qr.of !== game.id) {
    const wanted = { of: game.id, picture: "" };
    const load = async () => {
      wanted.picture = `data:image/svg+xml,${encodeURIComponent(await get(address("/qr")))}`;
    };
    qr = wanted;
    queueMicrotask(() => attempt("invite", load));
  }
  return qr.picture ? h("img.qr", { src: qr.picture, alt: t("QR code of the link to this table") }) : h("div.qr");
}

export function code() {
  return h("span.code", { translate: "no" }, game.code);
}

function copyLink() {
  /** @type {HTMLInputElement} */ (byId("link")).select();
  copied = document.execCommand("copy"); // unlike navigator.clipboard, this also exists on plain HTTP
  redraw();
}
