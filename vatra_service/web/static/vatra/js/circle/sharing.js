// A circle's lasting link, to scan, copy or send.

import { copyField } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { refusal } from "../lib/page.js";
import { keepQrLoaded, qrPicture } from "../lib/qr.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";

/** @import {CircleView} from "vatra-api" */

const sharing = slice("sharing", { copied: "" });

/** @param {() => CircleView | null | false} shown */
export function loadQrCodeOf(shown) {
  keepQrLoaded(() => {
    const circle = shown();
    return circle && `/circles/${circle.id}/qr#${circle.code}`; // a new code is a new picture
  });
}

/** @param {CircleView} circle */
export function waysToShare({ name, code, join_url: url }) {
  const copy = () => sharing.update({ copied: copyField("group-link") ? url : "" });
  const send = () => navigator.share({ title: name, url }).catch(() => {}); // it rejects when the player cancels
  return [
    h(
      "div.row",
      { key: "sharing" },
      qrPicture(t("QR code of the link to this group")),
      h(
        "div.grow.stack",
        null,
        h(
          "p",
          null,
          h("span.faint", null, t("Scan, or type the code")),
          h("br"),
          h("span.code.long", { translate: "no" }, code),
        ),
        "share" in navigator && h("button", { key: "send", onclick: send }, t("Send the link")),
        h("button", { onclick: copy }, sharing.state.copied === url ? t("Copied") : t("Copy link")),
      ),
    ),
    h("input", { id: "group-link", readonly: true, value: url, "aria-label": t("Link to this group") }),
    refusal("invite"),
  ];
}
