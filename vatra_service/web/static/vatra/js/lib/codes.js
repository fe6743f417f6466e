// Finds Vatra's links and codes in what someone has typed or pasted.

/** As in spelled_codes.py. */
const ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ";
const SIGN_IN_CODE = new RegExp(`^[${ALPHABET}]{16}$`);
/** A tournament's code has seven characters, a table's eight, and a circle's ten. */
const INVITATION_CODE = new RegExp(`^(?:[${ALPHABET}]{7,8}|[${ALPHABET}]{10})$`);
/** The tables of 1.0.0 have vowels in their codes, so these cannot be told from the words of a sentence. */
const ANY_INVITATION_CODE = `(?:[${ALPHABET}]{10}|[2-9A-HJKMNP-Z]{7,8})`;
const ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const JOIN_LINK = new RegExp(`/join/(${ID}|${ANY_INVITATION_CODE})(?![\\w-])`, "i");
const PAGE_LINK = new RegExp(
  `/(games|tournaments|circles)/(${ID})(/screen|/hands)?/?(?:\\?(?:\\S*?&)?code=(${ANY_INVITATION_CODE})(?![\\w-]))?`,
  "i",
);

/**
 * An address holds only what has the exact shape of an invitation, so a mistyped sign-in code never reaches one.
 * @param {string} text
 * @returns {{signInCode: string, address?: undefined} | {address: string, signInCode?: undefined} | null}
 */
export function readCode(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/%([2-7][0-9a-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Pd}/gu, "-");
  const linked = !/#code=/i.test(plain) && linkIn(plain);
  if (linked) return { address: linked };
  const words =
    plain
      .toUpperCase()
      .replace(/HTTPS?:/g, " ")
      .match(/[\p{L}\p{N}_][\p{L}\p{N}_-]*/gu) ?? [];
  const groups = words.map((word) => word.replaceAll("-", ""));
  const signInCode = neighbours(groups, 16).find((some) => SIGN_IN_CODE.test(some.join("")));
  if (signInCode) return { signInCode: signInCode.join("") };
  const code = invitationAmong(groups);
  return code ? { address: `/join/${code}` } : null;
}

/** @param {string} text */
function linkIn(text) {
  const invitation = text.match(JOIN_LINK)?.[1];
  if (invitation) return `/join/${invitation.includes("-") ? invitation.toLowerCase() : invitation.toUpperCase()}`;
  const link = text.match(PAGE_LINK);
  if (!link) return null;
  const [kind, id, page] = link.slice(1, 4).map((part) => part?.toLowerCase() ?? "");
  const code = link[4]?.toUpperCase();
  if (kind === "games" && !page) return `/join/${code ?? id}`; // which offers a seat
  return `/${kind}/${id}${page}${code ? `?code=${code}` : ""}`;
}

/** @param {string[]} words */
function invitationAmong(words) {
  const found = neighbours(words, 2).find((some) => INVITATION_CODE.test(some.join("")));
  // Beside more of its kind, it is half of a mistyped sign-in code.
  if (found && !words.some((word) => !found.includes(word) && isPartOfACode(word))) return found.join("");
  return words.join("").match(`^${ANY_INVITATION_CODE}$`)?.[0];
}

/**
 * A long part may have one wrong character. A number is more likely a year or a time.
 * @param {string} word
 */
function isPartOfACode(word) {
  const wrong = [...word].filter((character) => !ALPHABET.includes(character)).length;
  return word.length >= 4 && /\D/.test(word) && wrong <= (word.length >= 7 ? 1 : 0);
}

/**
 * Every run of up to `most` words, the shortest runs first.
 * @param {string[]} words
 * @param {number} most
 */
function neighbours(words, most) {
  const runsOf = (/** @type {number} */ size) => words.slice(size - 1).map((_, at) => words.slice(at, at + size));
  return Array.from({ length: most }, (_, index) => runsOf(index + 1)).flat();
}
