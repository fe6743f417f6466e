"""The top of the API's reference: what holds for every route, and what each group of routes is for."""

CONVENTIONS = """\
Pass cards to the left until someone holds four of a kind and calls Fire. The last to slam loses.

A client needs no rules. Reading a game, and every move but `leave` and `emote`, answers with your view of the game
(`GameView`). Its `you.actions` lists what you can do.

### Tokens

Get a token from `POST /guests`, `/players` or `/tokens`. Send it as `Authorization: Bearer <token>`, never in a URL.
`GET /server` says which of these the server allows, and whether reading needs a token.

### Conventions

| Topic | Rule |
|---|---|
| Bodies | JSON in UTF-8, sent as `application/json`, of 16 KiB at most. A POST with no fields needs no body |
| Unknown fields | One in a body is an error. The problem names the first ten |
| Queries | Values may be in any letter case. An unknown or empty parameter is ignored. Of repeats, the last counts |
| Times | RFC 3339 in UTC, with milliseconds |
| Cards | Rank, then suit: `AS`, `10H`, `JOKER`. A card that you may not know is null |
| Languages | Send `Accept-Language`. `Content-Language` says which language you got |
| Lists | `{"results": [...], "next": url}`. Follow `next` until it is null |

### Later releases

Later releases add fields, enum values, error codes, event types, feed entries, socket messages and CSV columns. Ignore
those that you do not know. The schemas leave room for them: `Phase` is a `KnownPhase` or any other string, and an
`Event` can be an `UnknownEvent`. Only the four suits are fixed.

For openapi-python-client, set
`content_type_overrides: {image/svg+xml: text/plain, application/x-ndjson: text/plain}`,
which the QR routes and the export of games need.

### Retries

A success means that the server has stored the change, and a 4xx that nothing changed. After a lost connection or a 503
you cannot know. So send a fresh random `Idempotency-Key` wherever a route takes one, and repeat the request with that
key until the server answers.

Under `/games`, a key belongs to one player and one game. The repeat of a request that succeeded gets the first status,
the header `Idempotent-Replayed: true` and the game's present view, or no body if you may no longer see the game.

### Errors

Every error is a `ProblemDetails`, sent as `application/problem+json`. Each route lists its codes by status.

| Status | Meaning | What to do |
|---|---|---|
| 400 | The JSON is `malformed`, or the fields in `errors` are `invalid` | Mend the request |
| 401 | No token, a bad token or a wrong password | Sign in |
| 403 | You have no seat, are not the host, or are not allowed | Tell the player |
| 404 | No such thing, or a private one that you may not see | Check the id or the code |
| 409 | The rules refuse: it is not your turn, or the table has moved on | Read the view again |
| 405, 413, 415, 422 | Wrong method, body too large, not JSON, or a key used for another request | Mend the request |
| 429, 503 | You are past a limit, or the server is busy | Wait for `Retry-After`, then repeat with the same key |

When several errors apply to a move, the server reports the first in this order: the token, an unreadable body, a
repeated key, a game that you may not see, your role, invalid fields, the phase, and the move itself.
"""

TAGS = {
    "Players": "Accounts, tokens and signing in.",
    "Tables": "Opening, finding, joining and starting games. The organiser of a table has every right of its host.",
    "Play": "The moves of a game. Each needs a seat.",
    "Following": "Hearing what happens in a game: by WebSocket, Server-Sent Events or long poll.",
    "Circles": "A circle is people who play together again and again. Its members and staff can read it, and anyone "
    "else gets 404. A route that lists `not_leader` is for its leaders.",
    "Tournaments": "A tournament can be read by its entrants, its organiser, its circle and anyone with its `code`. "
    "A route that lists `not_organiser` is for the organiser, and one that lists `not_entered` for entrants.",
    "Histories": "Statistics and past games. A game counts once it has finished, and an aborted game is in nobody's "
    "statistics. A private account that you may not see answers 404.",
    "Server": "What this server allows.",
    "Sandbox": "For testing clients, on a server started with `serve --sandbox`. These routes need no token, so all "
    "callers share the values of `Idempotency-Key`. On any other server they answer 404.",
}
